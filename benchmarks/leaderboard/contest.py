"""Who takes part. Each SPEC has the name of its row, or none where the SPEC will do."""

from collections.abc import Iterable

PORT, PLUS, LEARNED, ORIGINAL = "readability", "readability-plus", "pith", "readability-js"
OURS = [LEARNED, PLUS, PORT]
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
    "chromerag",
]
WHOLE_PAGE = ["docling", "unstructured", "markitdown", "html-to-markdown", "html2text", "all-text"]
# Each takes over 100 ms a page, so they skip the larger runs.
SLOW = (
    ORIGINAL,
    "defuddle",
    "newspaper4k",
    "goose3",
    "crawl4ai",
    "chromerag",
    "docling",
    "unstructured",
    "markitdown",
)

NAMES = {
    "trafilatura,include_comments=false": "trafilatura (no comments)",
    "trafilatura,output_format=html": "trafilatura (HTML)",
    "resiliparse,list_bullets=false,comments=false,alt_texts=false": "resiliparse (bare text)",
}
_EVERYONE = [*OURS, *RIVALS, "trafilatura,include_comments=false", *WHOLE_PAGE]
FOR_MARKDOWN = [*_EVERYONE, "trafilatura,output_format=html"]
FOR_TEXT = [*_EVERYONE, "resiliparse,list_bullets=false,comments=false,alt_texts=false"]


def named(specs: Iterable[str]) -> dict[str, str]:
    return {spec: NAMES.get(spec, "") for spec in specs}
