"""A run on disk: its manifest, outputs, page records and baselines."""
