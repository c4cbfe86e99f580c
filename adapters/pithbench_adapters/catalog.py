"""The extractors that have a name. To add one, write a driver and a line here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from importlib.metadata import entry_points
from typing import Any, Literal

from pithbench_adapters.errors import AdapterError
from pithbench_adapters.spec import USAGE

ENTRY_POINT_GROUP = "pithbench.adapters"
DEFAULT_SPECS = ("readability", "readability-plus", "trafilatura", "readability-lxml", "all-text")

OWN_PACKAGE = "pithbench"
# The port's Markdown writer, which it has without the repairs too.
MARKDOWN_DEVELOPED_ON = ("structured", "reported-2", "reported-3")
# wcxb-test was never seen, but over a quarter of its pages are also in wcxb.
REPAIRS_DEVELOPED_ON = (
    "aeb",
    "wcxb",
    "wcxb-test",
    "trafilatura-eval",
    "daniel",
    "reported",
    "reported-2",
    "reported-3",
    "fixtures",
    "structured",
)
PORT_USES = ("selectolax", "ada-url", "w3lib")
REPAIRS_UNSEEN = {"wcxb": "split=kept-aside"}


@dataclass(frozen=True)
class Adapter:
    """How to install an extractor, and which file of `child/drivers` runs it."""

    name: str
    summary: str
    driver: str
    package: str
    #: Installed where the user has no copy and names no version, so that figures reproduce.
    pinned: str | None = None
    runtime: Literal["python", "node"] = "python"
    #: The Pythons that it runs on, as a version specifier. Empty is any.
    pythons: str = ""
    #: What parses the HTML: the first of these that is an installed package, or else the first.
    parsers: tuple[str, ...] = ("",)
    #: What to install beside a release, by version range. The empty range is every release.
    companions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: Packages that the driver uses, where `package` as a whole needs more.
    uses: tuple[str, ...] = ()
    #: The same for a Markdown run, where they differ.
    uses_for_markdown: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    developed_on: tuple[str, ...] = ()
    target: str = ""
    #: The extra of pithbench that installs the last of `uses`.
    extra: str = ""


def _released(name: str, summary: str, pinned: str, *parsers: str, **more: Any) -> Adapter:
    """Its package and its driver have its name, unless `more` says otherwise."""
    usual: dict[str, Any] = {"driver": name.replace("-", "_"), "package": name}
    return Adapter(name, summary, pinned=pinned, parsers=parsers, **usual | more)


def _own(name: str, summary: str, **more: Any) -> Adapter:
    """One that comes with pithbench."""
    usual: dict[str, Any] = {"driver": name.replace("-", "_"), "parsers": ("selectolax",)}
    return Adapter(name, summary, package=OWN_PACKAGE, **usual | more)


_ADAPTERS = (
    _own("readability", "Our port of Readability.js", driver="port", uses=PORT_USES),
    _own(
        "readability-plus",
        "The port with all repairs on",
        driver="port",
        uses=PORT_USES,
        options={"repairs": "all"},
    ),
    _own("pith", "Our learned extractor", uses=(*PORT_USES, "lightgbm"), extra="learn"),
    _released(
        "readability-js",
        "Mozilla's original, on jsdom",
        "0.6.0",
        "jsdom",
        package="@mozilla/readability",
        runtime="node",
        companions={"": ("jsdom@29.1.1",)},
    ),
    _released(
        "trafilatura",
        "Rules, with fallbacks",
        "2.4.0",
        "lxml",
        companions={
            "<1.9": ("lxml_html_clean",),
            "==0.6.*": ("courlan<0.3",),
            "<0.6.1": ("setuptools<80",),
        },
        developed_on=("trafilatura-eval",),
    ),
    _released(
        "readability-lxml",
        "A descendant of Arc90's",
        "0.9",
        "lxml",
        companions={"<0.8.4": ("lxml_html_clean",)},
    ),
    _released(
        "resiliparse", "Rules in compiled code", "2.1.0", "lexbor", options={"main_content": True}
    ),
    _released(
        "justext",
        "Stop-word density by paragraph",
        "5.1.1",
        "lxml",
        companions={"<3.0.1": ("lxml_html_clean",)},
        options={"stoplist": "auto"},
    ),
    _released(
        "goose3",
        "News articles, by stop words",
        "3.1.22",
        "lxml",
        # It loses whole articles on lxml 6, but lxml 5 has no build for the newest Pythons.
        pythons="<3.14",
        # The rest split Chinese, Arabic and Japanese into words.
        companions={"": ("lxml<6", "jieba", "nltk", "fugashi[unidic-lite]")},
    ),
    _released(
        "newspaper4k",
        "News articles, by stop words",
        "0.9.6",
        "lxml",
        # Without its tokenizers it raises on Chinese, Japanese, Korean and Arabic pages.
        companions={"": ("jieba", "tinysegmenter", "nltk"), "<0.9.4": ("lxml_html_clean",)},
    ),
    _released(
        "boilerpy3",
        "Boilerpipe's text features",
        "1.0.7",
        "html.parser",
        options={"extractor": "ArticleExtractor"},
    ),
    _released("defuddle", "Obsidian Web Clipper's", "0.19.13", "linkedom", "jsdom", runtime="node"),
    _released(
        "rs-trafilatura",
        "Rules by page type, in Rust",
        "0.1.1",
        "html5ever",
        pythons="==3.12.*",  # On Linux it has no other wheel.
        # Its author made the corpus, and over a quarter of the test pages are also in wcxb.
        developed_on=("wcxb", "wcxb-test"),
    ),
    _released(
        "magic-html",
        "OpenDataLab's, keeps formulas",
        "0.1.8",
        "lxml",
        pythons=">=3.12",
        developed_on=("magic",),
    ),
    _released("turbohtml", "Content density, in C", "1.16.5", "turbohtml"),
    _released("crawl4ai", "A crawler's pruned Markdown", "0.9.5", "lxml"),
    _released(
        "chromerag",
        "A learned block filter",
        "0.1.4",
        "lxml",
        options={"enable_schema": False},  # Or the metadata comes first, as part of the text.
        developed_on=("wcxb", "wcxb-test"),
    ),
    _released(
        "docling",
        "A document converter's HTML reader",
        "2.155.0",
        "html.parser",
        package="docling-slim",
        companions={"": ("docling-slim[format-html]",)},
    ),
    _released(
        "unstructured", "A document partitioner's HTML reader", "0.27.35", "lxml", pythons="<3.14"
    ),
    _released(
        "html-to-markdown",
        "The whole page as Markdown, in Rust",
        "3.21.2",
        "html-to-markdown",
        options={"extract_metadata": False},  # Or the metadata comes first, as part of the text.
    ),
    _released("markitdown", "The whole page as Markdown", "0.1.10", "html.parser", pythons="<3.15"),
    _released("html2text", "The whole page as Markdown", "2025.4.15", "html.parser"),
    _own("llm", "A model on a chat server", parsers=("",), uses=("urllib3", "turbohtml", "w3lib")),
    _own("rules", "Your selectors for each site", uses=("selectolax", "ada-url")),
    _own(
        "all-text",
        "All visible text: the floor",
        parsers=("lxml", "selectolax"),
        uses=("html-text",),
        uses_for_markdown=PORT_USES,
    ),
)
BUILT_IN = {adapter.name: adapter for adapter in _ADAPTERS}


def adapters() -> dict[str, Adapter]:
    """The built-in adapters, then those of installed packages, which cannot replace them."""
    found = dict(BUILT_IN)
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        if point.dist:
            name, package = point.name.lower().replace("_", "-"), point.dist.name
            plugin = Adapter(name, f"From {package}", "function", package, target=point.value)
            found.setdefault(name, plugin)
    return found


def find_adapter(name: str) -> Adapter:
    known = adapters()
    if name in known:
        return known[name]
    prefix, colon, _ = name.partition(":")
    if colon:
        close = [USAGE[kind] for kind in get_close_matches(prefix, USAGE, n=1)]
    else:
        close = get_close_matches(name, known, n=1)
    hint = f"did you mean {close[0]!r}? " if close else ""
    raise AdapterError(f"unknown extractor {name!r}: {hint}`pithbench extractors` lists them all")
