"""Rebuilds results/. See __main__.py."""
