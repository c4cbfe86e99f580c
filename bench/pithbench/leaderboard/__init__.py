"""The published leaderboard, and a new extractor's row in it."""
