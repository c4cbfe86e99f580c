"""Search a grid of an extractor's options, and score the best on pages that did not choose it."""
