"""How a run tells its caller what it is doing."""


class Observer:
    """Silent. Override what you want to show."""

    def notify(self, message: str) -> None:
        """A remark or a warning, in one line."""

    def begin(self, phase: str, total: int | None, done: int = 0) -> None:
        """A phase of `total` steps starts, with `done` of them left from an earlier try."""

    def advance(self) -> None:
        """One step is done. May be called from any thread."""


SILENT = Observer()
