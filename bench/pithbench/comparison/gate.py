"""What the gate allows."""

from dataclasses import dataclass, fields

from pithbench.errors import InputError


@dataclass(frozen=True)
class Gate:
    """Thresholds. `max_slowdown` is a ratio of CPU times, and is off unless set.

    `max_loss` is the share of its text or structure that an output may lose where gold cannot
    judge it.
    """

    alpha: float = 0.05
    max_mean_drop: float = 0.0
    max_page_drop: float = 0.05
    max_new_failures: int = 0
    max_new_leaks: int = 0
    max_slowdown: float | None = None
    max_loss: float = 0.5
    max_new_unstable: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None and not value >= 0:
                raise InputError(f"{field.name} is {value}; give 0 or more")
        for name in ("alpha", "max_loss"):
            if (value := getattr(self, name)) > 1:
                raise InputError(f"{name} is {value}; give a share from 0 to 1, such as 0.05")
