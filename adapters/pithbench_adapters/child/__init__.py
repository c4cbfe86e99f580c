"""What runs inside a worker, in the extractor's environment.

pithbench need not be installed there, so this package imports its own modules relatively, and
nothing but the standard library until a driver asks for more.
"""
