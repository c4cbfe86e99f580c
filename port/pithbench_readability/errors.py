"""What the port raises."""


class ReadabilityError(Exception):
    """Base of every error that the port raises for its input."""


class LimitError(ReadabilityError):
    """The page is larger or nests deeper than the port accepts."""


class OptionError(ReadabilityError, TypeError, ValueError):
    """An argument is unknown, or has the wrong type or value."""
