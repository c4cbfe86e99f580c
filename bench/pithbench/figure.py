"""A value with its interval."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """A metric's value, NaN if undefined; its 95% interval; its count and total if a share."""

    value: float
    low: float | None = None
    high: float | None = None
    count: int | None = None
    total: int | None = None


@dataclass(frozen=True, kw_only=True)
class Change(Figure):
    """The value is `new` minus `base`. `p` is the two-sided p of there being no difference."""

    base: float
    new: float
    p: float

    @property
    def difference(self) -> float:
        return self.value
