"""What is run: extractors, each in its own environment, behind one supervised worker."""

import lazy_loader

# The stub lists the names. Each loads on first use, so that child processes start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
