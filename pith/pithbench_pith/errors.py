"""What pith raises, beside the port's errors for a page."""

from pithbench_readability import ReadabilityError


class ModelError(ReadabilityError):
    """A model cannot be used. The message is the cause, then the remedy."""
