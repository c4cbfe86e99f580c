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


_ADAPTERS = (
    Adapter(
        "readability",
        "Our port of Readability.js",
        driver="port",
        package=OWN_PACKAGE,
        parsers=("selectolax",),
        uses=PORT_USES,
    ),
    Adapter(
        "readability-plus",
        "The port with all repairs on",
        driver="port",
        package=OWN_PACKAGE,
        parsers=("selectolax",),
        uses=PORT_USES,
        options={"repairs": "all"},
    ),
    Adapter(
        "pith",
        "Our learned extractor",
        driver="pith",
        package=OWN_PACKAGE,
        parsers=("selectolax",),
        uses=(*PORT_USES, "lightgbm"),
        extra="learn",
    ),
    Adapter(
        "readability-js",
        "Mozilla's original, on jsdom",
        driver="readability_js",
        package="@mozilla/readability",
        pinned="0.6.0",
        runtime="node",
        parsers=("jsdom",),
        companions={"": ("jsdom@29.1.1",)},
    ),
    Adapter(
        "trafilatura",
        "Rules, with fallbacks",
        driver="trafilatura",
        package="trafilatura",
        pinned="2.4.0",
        parsers=("lxml",),
        companions={
            "<1.9": ("lxml_html_clean",),
            "==0.6.*": ("courlan<0.3",),
            "<0.6.1": ("setuptools<80",),
        },
        developed_on=("trafilatura-eval",),
    ),
    Adapter(
        "readability-lxml",
        "A descendant of Arc90's",
        driver="readability_lxml",
        package="readability-lxml",
        pinned="0.9",
        parsers=("lxml",),
        companions={"<0.8.4": ("lxml_html_clean",)},
    ),
    Adapter(
        "resiliparse",
        "Rules in compiled code",
        driver="resiliparse",
        package="resiliparse",
        pinned="2.1.0",
        parsers=("lexbor",),
        options={"main_content": True},
    ),
    Adapter(
        "justext",
        "Stop-word density by paragraph",
        driver="justext",
        package="justext",
        pinned="5.1.1",
        parsers=("lxml",),
        companions={"<3.0.1": ("lxml_html_clean",)},
        options={"stoplist": "auto"},
    ),
    Adapter(
        "goose3",
        "News articles, by stop words",
        driver="goose3",
        package="goose3",
        pinned="3.1.22",
        parsers=("lxml",),
        # It loses whole articles on lxml 6, but lxml 5 has no build for the newest Pythons.
        pythons="<3.14",
        # The rest split Chinese, Arabic and Japanese into words.
        companions={"": ("lxml<6", "jieba", "nltk", "fugashi[unidic-lite]")},
    ),
    Adapter(
        "newspaper4k",
        "News articles, by stop words",
        driver="newspaper4k",
        package="newspaper4k",
        pinned="0.9.6",
        parsers=("lxml",),
        # Without its tokenizers it raises on Chinese, Japanese, Korean and Arabic pages.
        companions={"": ("jieba", "tinysegmenter", "nltk"), "<0.9.4": ("lxml_html_clean",)},
    ),
    Adapter(
        "boilerpy3",
        "Boilerpipe's text features",
        driver="boilerpy3",
        package="boilerpy3",
        pinned="1.0.7",
        parsers=("html.parser",),
        options={"extractor": "ArticleExtractor"},
    ),
    Adapter(
        "defuddle",
        "Obsidian Web Clipper's",
        driver="defuddle",
        package="defuddle",
        pinned="0.19.13",
        runtime="node",
        parsers=("linkedom", "jsdom"),
    ),
    Adapter(
        "rs-trafilatura",
        "Rules by page type, in Rust",
        driver="rs_trafilatura",
        package="rs-trafilatura",
        pinned="0.1.1",
        pythons="==3.12.*",  # On Linux it has no other wheel.
        parsers=("html5ever",),
        # Its author made the corpus, and over a quarter of the test pages are also in wcxb.
        developed_on=("wcxb", "wcxb-test"),
    ),
    Adapter(
        "magic-html",
        "OpenDataLab's, keeps formulas",
        driver="magic_html",
        package="magic-html",
        pinned="0.1.8",
        pythons=">=3.12",
        parsers=("lxml",),
        developed_on=("magic",),
    ),
    Adapter(
        "turbohtml",
        "Content density, in C",
        driver="turbohtml",
        package="turbohtml",
        pinned="1.16.5",
        parsers=("turbohtml",),
    ),
    Adapter(
        "crawl4ai",
        "A crawler's pruned Markdown",
        driver="crawl4ai",
        package="crawl4ai",
        pinned="0.9.5",
        parsers=("lxml",),
    ),
    Adapter(
        "chromerag",
        "A learned block filter",
        driver="chromerag",
        package="chromerag",
        pinned="0.1.4",
        parsers=("lxml",),
        options={"enable_schema": False},  # Or the metadata comes first, as part of the text.
        developed_on=("wcxb", "wcxb-test"),
    ),
    Adapter(
        "docling",
        "A document converter's HTML reader",
        driver="docling",
        package="docling-slim",
        pinned="2.155.0",
        parsers=("html.parser",),
        companions={"": ("docling-slim[format-html]",)},
    ),
    Adapter(
        "unstructured",
        "A document partitioner's HTML reader",
        driver="unstructured",
        package="unstructured",
        pinned="0.27.35",
        pythons="<3.14",
        parsers=("lxml",),
    ),
    Adapter(
        "html-to-markdown",
        "The whole page as Markdown, in Rust",
        driver="html_to_markdown",
        package="html-to-markdown",
        pinned="3.21.2",
        parsers=("html-to-markdown",),
        options={"extract_metadata": False},  # Or the metadata comes first, as part of the text.
    ),
    Adapter(
        "markitdown",
        "The whole page as Markdown",
        driver="markitdown",
        package="markitdown",
        pinned="0.1.10",
        pythons="<3.15",
        parsers=("html.parser",),
    ),
    Adapter(
        "html2text",
        "The whole page as Markdown",
        driver="html2text",
        package="html2text",
        pinned="2025.4.15",
        parsers=("html.parser",),
    ),
    Adapter(
        "llm",
        "A model on a chat server",
        driver="llm",
        package=OWN_PACKAGE,
        uses=("urllib3", "turbohtml", "w3lib"),
    ),
    Adapter(
        "rules",
        "Your selectors for each site",
        driver="rules",
        package=OWN_PACKAGE,
        parsers=("selectolax",),
        uses=("selectolax", "ada-url"),
    ),
    Adapter(
        "all-text",
        "All visible text: the floor",
        driver="all_text",
        package=OWN_PACKAGE,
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
