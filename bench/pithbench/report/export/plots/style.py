"""The look that all plots share, and saving them so that the same plot gives the same bytes."""

import re
import textwrap
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import chain, cycle
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure

from pithbench.report.export.plots.fonts import fit_fonts
from pithbench.storage.writing import write_output
from pithbench.tables import escape
from pithbench.tables.formats import PICTURES, check_format

# Each format, with the metadata that would otherwise hold the time of day.
_UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
MUTED = "#555555"
LONGEST_LABEL = 42
# How many characters of a title and of a note fit in an inch, and the inches that a line takes.
_TITLE_CHARS, _NOTE_CHARS, _LINE = 10.5, 15.5, 0.15

# From the colour-blind-safe sets of Okabe and Ito, and of Paul Tol. No such set has this many
# colours, so markers differ too.
_COLOURS = {
    "readability": "#0072B2",
    "readability-js": "#56B4E9",
    "readability-plus": "#332288",
    "trafilatura": "#D55E00",
    "readability-lxml": "#009E73",
    "resiliparse": "#CC79A7",
    "justext": "#E69F00",
    "goose3": "#882255",
    "newspaper4k": "#999933",
    "boilerpy3": "#44AA99",
    "defuddle": "#AA4499",
    "all-text": "#888888",
    "pith": "#004488",
    "rs-trafilatura": "#BB5566",
    "magic-html": "#228833",
    "turbohtml": "#DDAA33",
    "crawl4ai": "#33BBEE",
    "markitdown": "#EE3377",
    "html2text": "#225555",
    "llm": "#CC3311",
    "chromerag": "#7B3FB5",
    "docling": "#8C6D31",
    "unstructured": "#5C7A99",
    "html-to-markdown": "#6B8E23",
}
_SPARE_COLOURS = ["#000000", "#117733", "#CC6677", "#6699CC", "#997700", "#663333"]
_MARKERS = "osD^vPX<>phd*H"
_NAME = re.compile(r"[\w-]+(?=[@, ])")

_SETTINGS = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.formatter.useoffset": False,
    "figure.titlesize": 11,
    "figure.titleweight": "bold",
    "font.size": 9,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "svg.fonttype": "none",
    "svg.hashsalt": "pithbench",
    "text.parse_math": False,
}


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str


def looks(specs: Iterable[str]) -> dict[str, Look]:
    """A look for each SPEC. Versions and options of one extractor differ only in marker.

    A built-in extractor always has the same colour; others take what is left, in name order.
    """
    names = {spec: match[0] if (match := _NAME.match(spec)) else spec for spec in sorted(specs)}
    unused = [colour for name, colour in _COLOURS.items() if name not in names.values()]
    others = sorted(set(names.values()) - set(_COLOURS))
    palette = _COLOURS | dict(zip(others, cycle(chain(_SPARE_COLOURS, unused))))
    order = list(palette)
    variants: Counter[str] = Counter()
    found = {}
    for spec, name in names.items():
        marker = _MARKERS[(order.index(name) + variants[name]) % len(_MARKERS)]
        found[spec] = Look(palette[name], marker)
        variants[name] += 1
    return found


def short(text: str, longest: int = LONGEST_LABEL) -> str:
    """Users' text as one printable line, cut in the middle if it would crowd out the plot."""
    text = escape.terminal(text)
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


@contextmanager
def styled() -> Iterator[None]:
    """Build figures inside this. It sets the user's own settings aside, and turns mathtext off."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        # `image` gives one warning for them all, where it matters.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def new_figure(title: str, width: float, height: float, note: str = "") -> Figure:
    """A figure of that many inches, with a title above and a note below. Long ones add height."""
    heading = textwrap.wrap(title, int(width * _TITLE_CHARS), break_on_hyphens=False)
    lines = [
        part
        for line in note.split("\n")
        for part in textwrap.wrap(line, int(width * _NOTE_CHARS), break_on_hyphens=False)
    ]
    height += _LINE * (len(heading[1:]) + len(lines[1:]))
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle("\n".join(heading), x=0.01, ha="left")
    if lines:
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", size=8, color=MUTED)
    return figure


def image(figure: Figure, format: str) -> bytes:
    check_format(format, PICTURES)
    buffer = BytesIO()
    with styled():
        borrowed, undrawable = fit_fonts(figure)
        # Many CJK fonts have no TrueType outlines, which a font of type 42 needs.
        with matplotlib.rc_context({"pdf.fonttype": 3} if borrowed else {}):
            figure.savefig(buffer, format=format, metadata=_UNDATED[format])
    if undrawable and format != "svg":  # An SVG's text is drawn by its viewer.
        warnings.warn(
            f"no installed font has the characters {short(undrawable)}, so the {format} shows "
            "boxes; install one, such as Noto Sans CJK, or use svg",
            stacklevel=2,
        )
    return buffer.getvalue()


def save(figure: Figure, path: Path) -> None:
    """The path's suffix chooses the format."""
    write_output(path, image(figure, path.suffix[1:].lower()))
