"""One file per extractor, each with a `load(setup) -> Driver`."""
