"""The columns of a table of pages, and what the user's file calls them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from pithbench_corpora.page import CorpusError

# A bad value in these stops a run. Crawlers write the others, such as "date", for their own ends.
STRICT = ("id", "html", "file", "url", "text", "with", "without", "tags", "draft")
COLUMNS = (*STRICT, "markdown", "title", "author", "date", "markdown_with", "markdown_without")
WEBMAINBENCH = ("track_id", "meta", "groundtruth_content", "convert_main_content")

# From our name of a column to the user's.
Columns = Mapping[str, str]


@dataclass(frozen=True)
class RawRow:
    """A row as its file has it. `cells` is None for one that is over the size limit."""

    unit: str
    position: int
    cells: Mapping[str, object] | None


def parse_columns(pairs: Iterable[str]) -> dict[str, str]:
    """Read `FIELD=NAME` pairs, such as `html=body`."""
    columns = {}
    for pair in pairs:
        ours, _, theirs = pair.partition("=")
        if not theirs.strip():
            raise CorpusError(f"--column {pair} names no column; write it as in html=body")
        columns[ours] = theirs
    return checked(columns)


def checked(columns: Columns | None) -> dict[str, str]:
    tidy = {fold(ours): theirs.strip() for ours, theirs in (columns or {}).items()}
    if unknown := [ours for ours in tidy if ours not in COLUMNS]:
        raise CorpusError(
            f"--column {unknown[0]}={tidy[unknown[0]]} must start with one of "
            f"{', '.join(COLUMNS)}; your column's name comes second, as in html=body"
        )
    return tidy


def fold(name: str) -> str:
    return name.strip().strip("\ufeff").casefold()


def match(names: Iterable[str], columns: Columns) -> dict[str, str]:
    """For each of our columns, the name that stands for it. Exact spelling wins over case."""
    present = list(names)
    folded = {fold(name): name for name in reversed(present)}
    renamed = set(map(fold, columns.values()))
    wanted = {ours: ours for ours in (*COLUMNS, *WEBMAINBENCH) if ours not in renamed}
    return {
        ours: theirs if theirs in present else folded[fold(theirs)]
        for ours, theirs in {**wanted, **columns}.items()
        if fold(theirs) in folded
    }


@dataclass(frozen=True)
class Schema:
    """What a table is read for. It must have one column out of each group of `needs`."""

    columns: Columns
    needs: tuple[tuple[str, ...], ...] = (("html", "file"),)

    def match(self, names: Iterable[str]) -> dict[str, str]:
        return match(names, self.columns)

    def lacks(self, names: Iterable[str]) -> tuple[str, ...]:
        """The first group of which `names` has no column."""
        found = self.match(names).keys()
        return next((group for group in self.needs if found.isdisjoint(group)), ())

    def refusal(self, where: str, names: Collection[str]) -> CorpusError:
        if "html" not in (group := self.lacks(names)):
            return CorpusError(
                f'{where} has no column "{group[0]}", only {listed(names)}; add or rename one'
            )
        wanted = f'"{self.columns["html"]}"' if "html" in self.columns else '"html" or "file"'
        return CorpusError(
            f"{where} has no page: none of its columns ({listed(names)}) is {wanted}; "
            "add it, or name yours as in --column html=body"
        )


def listed(names: Iterable[str], most: int = 12) -> str:
    shown = [name[:30] for name in names]
    return ", ".join(shown[:most]) + ", …" * (len(shown) > most)
