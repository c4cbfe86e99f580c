"""The error that the suite raises for bad usage or input."""


class InputError(Exception):
    """The request cannot be carried out. The message is one line: the cause, then the remedy."""


class DifferentRun(InputError):
    """The folder holds a run of other pages, extractors or settings."""
