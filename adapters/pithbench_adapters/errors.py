"""The error for an extractor that cannot be set up."""


class AdapterError(Exception):
    """An extractor cannot be run. The message is one line: the cause, then the remedy."""
