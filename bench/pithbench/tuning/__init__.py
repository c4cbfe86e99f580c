"""Search a grid of an extractor's options, and score the best on sites that did not choose it."""
