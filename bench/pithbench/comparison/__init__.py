"""What changed between two runs, or two extractors, and whether it is a regression."""
