"""A page as a browser would parse it."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from pithbench.markup.spans import scan
from pithbench_corpora import UnreadablePage

# Parsing takes time in the square of the depth. Browsers stop nesting at 512.
MAX_DEPTH = 10_000
# Fewer tags than this parse in well under a second, however they nest.
_QUICK_TAGS = 15_000

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu
    nav ol option p pre section select summary table td textarea th tr ul""".split()  # noqa: SIM905
)


def parse_page(html: str, what: str = "page", max_depth: int = MAX_DEPTH) -> LexborHTMLParser:
    """Raises UnreadablePage for extreme nesting, before the whole of it is parsed."""
    suspect = max_depth
    # The source's own nesting can be too high, so it only tells when to measure the page so far.
    for node in scan(html) if html.count("<") > _QUICK_TAGS else ():
        if node.depth > suspect:
            depth, last = 0, _parse(html[: node.start].replace("<template", "<div")).root
            while last is not None:
                depth, last = depth + 1, last.last_child
            if depth > max_depth:
                raise UnreadablePage(f"the {what} nests elements more than {max_depth:,} deep")
            suspect *= 2
    return _parse(html)


def _parse(html: str) -> LexborHTMLParser:
    # With events on, lexbor copies options into <selectedcontent>, in quadratic time.
    return LexborHTMLParser(html.encode(errors="replace"), options=LexborDocumentOptions.WO_EVENTS)
