"""The title, byline and the other facts about an article."""
