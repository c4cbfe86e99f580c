"""A page as blocks of text, and the way back from chosen blocks to a tree."""
