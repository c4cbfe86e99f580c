"""What is read: built-in pages, public corpora and the user's own files, as streams of pages."""

import lazy_loader

# The stub lists the names. Each loads on first use, so that child processes start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
