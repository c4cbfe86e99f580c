"""Generated pages on which every scored word belongs to exactly one labelled block."""

from pithbench_corpora.sentinel.pack import fixture_pages

__all__ = ["fixture_pages"]
