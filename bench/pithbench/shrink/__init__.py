"""Reduce a page to a small one that still shows a leak, a loss or a disagreement."""
