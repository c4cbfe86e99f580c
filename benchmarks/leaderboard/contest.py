"""Who runs on what."""

from dataclasses import dataclass
from typing import Any

PORT, PLUS, LEARNED, ORIGINAL = "readability", "readability-plus", "pith", "readability-js"
RIVALS = [
    ORIGINAL,
    "trafilatura",
    "rs-trafilatura",
    "readability-lxml",
    "magic-html",
    "resiliparse",
    "turbohtml",
    "justext",
    "goose3",
    "newspaper4k",
    "boilerpy3",
    "defuddle",
    "crawl4ai",
]
WHOLE_PAGE = ["markitdown", "html2text", "all-text"]
AS_THEIR_AUTHORS_BENCHMARK = [
    "trafilatura,include_comments=false",
    "resiliparse,list_bullets=false,comments=false,alt_texts=false",
]
OTHERS = [*RIVALS, *AS_THEIR_AUTHORS_BENCHMARK, *WHOLE_PAGE]

# Together they take several times as long as all the rest, so they skip the large corpora.
SLOW = (ORIGINAL, "defuddle", "newspaper4k", "goose3", "crawl4ai", "markitdown", "html2text")

METADATA = ["title-accuracy", "author-accuracy", "date-accuracy"]
TOKENIZER = "openai-community/gpt2"


@dataclass(frozen=True)
class Contest:
    """One run, and the page of results/ that has its name. `options` are those of `run`."""

    name: str
    corpus: str
    options: dict[str, Any]
    sliced_by: str | None = None
    left_out: tuple[str, ...] = ()
    plots: bool = True
    title: str = ""


_TEXT = {"repeat": 1, "extras": ["metadata"]}
_MARKDOWN = {"repeat": 1, "output": "markdown", "metrics": ["tokens"], "tokenizer": TOKENIZER}
_WITH_METADATA = _TEXT | {"metrics": METADATA}

HEADLINE = Contest(
    "markdown",
    "wcxb",
    _MARKDOWN | {"where": {"split": "kept-aside"}},
    "type",
    title="Markdown on the kept-aside pages of wcxb",
)
STRUCTURED = Contest("structured", "structured", _MARKDOWN | {"metrics": ["tokens", "table-teds"]})
REAL = [
    Contest("aeb", "aeb", _TEXT),
    Contest("wcxb", "wcxb", _WITH_METADATA, "type", SLOW),
    Contest("trafilatura-eval", "trafilatura-eval", _WITH_METADATA, None, SLOW),
    Contest("daniel", "daniel", _TEXT, "language", SLOW),
]
SAMPLE = Contest(
    "daniel-sample",
    "daniel",
    _TEXT | {"limit": 200},
    "language",
    plots=False,
    title="The first 200 pages of daniel",
)
OWN_PAGES = [
    Contest("fixtures", "fixtures", {"repeat": 3}, "dressing"),
    Contest("reported", "reported", {"repeat": 3}, plots=False),
    Contest("reported-2", "reported-2", {"repeat": 1, "output": "markdown"}, plots=False),
]
CONTESTS = [HEADLINE, STRUCTURED, *OWN_PAGES, *REAL, SAMPLE]
