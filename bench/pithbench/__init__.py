"""Benchmark extractors of a web page's main content. docs/api.md describes these names."""

import lazy_loader

# The stub lists them. Each loads on first use, so that `pithbench --help` starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
