"""The page as a tree, and as JavaScript would see it."""
