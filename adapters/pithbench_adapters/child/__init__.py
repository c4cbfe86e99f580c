"""What runs inside a worker, in the extractor's environment.

pithbench need not be installed there, so this package uses only the standard library and
imports its own modules relatively.
"""
