"""From a page to its article: the phases in order."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser

from .dom.document import Document
from .dom.jstext import length, trim
from .dom.serialize import serialize
from .dom.source import body_of, parse_document
from .dom.tree import Element
from .dom.urls import find_base
from .errors import LimitError, OptionError
from .extract.attempt import Attempt, Page
from .extract.finish import base_element, finish, first_base
from .extract.prepare import reveal_noscript_images, simplify_markup
from .extract.sieve import PAGE_ATTRIBUTES, best_attempt, run_attempts
from .markdown.writer import to_markdown
from .metadata.claims import Claims
from .metadata.jsonld import json_ld_scripts, read_json_ld
from .metadata.metadata import read_metadata
from .options import Options, read_options
from .repairs import hooks_for, repair_names

# An article's way to its Markdown is no field, so `asdict` and comparisons do not see it.
_WRITER = "_write_markdown"
_TIDYING = frozenset({"code", "formulas", "lazy-images"})


@dataclass(frozen=True)
class Article:
    """The result of Readability.js, field for field."""

    title: str
    byline: str | None
    dir: str | None
    lang: str | None
    content: str
    """HTML. It is not sanitised."""
    text_content: str
    length: int
    """Of `text_content`, in UTF-16 code units."""
    excerpt: str | None
    site_name: str | None
    published_time: str | None

    @cached_property
    def markdown(self) -> str:
        """The article as GitHub-flavoured Markdown, written when first asked for."""
        write = self.__dict__.get(_WRITER) or partial(to_markdown, self.content)
        return write()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A tree is dismantled before the pause ends, so the cycle collector would scan it in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def parse(
    html: str | bytes, url: str | None = None, content_type: str | None = None, **options: object
) -> Article | None:
    """Find the article in a page, or return None if the page has no text.

    `url` is the page's address, against which links are made absolute. Bytes are decoded by their
    byte-order mark, `content_type` (the HTTP header) or their <meta> tag, or else as UTF-8. The
    options are Readability's in snake case, those of the sibling gate, and `repairs`.

    Raises LimitError for a page past the limits of size or depth, and OptionError for a wrong
    argument.
    """
    settings = read_options(Options, options)
    document = read_document(html, content_type, settings)
    attempts, best = search(document, url, settings, traced=settings.debug)
    article = None if best is None else make_article(best, attempts[-1])
    _dismantle(attempts)
    return article


@_collector_paused()
def parse_with(
    html: str | bytes,
    url: str | None,
    content_type: str | None,
    choose: Callable[[LexborHTMLParser, Attempt | None], Element | None],
    repairs: tuple[str, ...] = ("all",),
) -> Article | None:
    """As `parse`, but `choose` has the last word on the content.

    It gets the prepared document and the attempt that won, and returns a <div> of the content.
    """
    options = Options(repairs=repairs)
    document = read_document(html, content_type, options)
    attempts = _try(document, url, options, traced=False)
    content, article = choose(document, best_attempt(attempts)), None
    if content is not None:
        last = attempts[-1]
        chosen = replace(last, article=Element("div").adopt([content]))
        chosen.elements = chosen.article.descendants()
        content.attrs.update(PAGE_ATTRIBUTES)
        finish(chosen, find_base(first_base(last), url))
        article = make_article(chosen, last)
        chosen.article.dismantle()
    _dismantle(attempts)
    return article


def read_document(html: object, content_type: object, options: Options) -> LexborHTMLParser:
    return parse_document(html, content_type, hooks_for(options.repairs).source)


def _dismantle(attempts: list[Attempt]) -> None:
    for attempt in attempts:
        attempt.body.dismantle()
        attempt.article.dismantle()


def search(
    document: LexborHTMLParser, url: str | None, options: Options, *, traced: bool
) -> tuple[list[Attempt], Attempt | None]:
    """Run every phase. Return all the attempts, and the one whose article is the result."""
    attempts = _try(document, url, options, traced=traced)
    best = best_attempt(attempts)
    if best is not None:
        finish(best, find_base(base_element(attempts[-1]), url))
    return attempts, best


def _try(
    tree: LexborHTMLParser, url: str | None, options: Options, *, traced: bool
) -> list[Attempt]:
    if not isinstance(url, str | None):
        raise OptionError(f"url must be a str or None, not {type(url).__name__}")
    _check_element_count(tree, options.max_elems_to_parse)
    document, hooks = Document(tree), hooks_for(options.repairs)
    for script in json_ld_scripts(document, leniently=True) if options.disable_json_ld else ():
        script.attrs["type"] = ""
    for prepare in hooks.prepare:
        prepare(document)
    reveal_noscript_images(document)
    scripts = [script.text() for script in json_ld_scripts(document)]
    json_ld = read_json_ld(scripts, document)
    simplify_markup(document, hooks.inline)
    metadata = read_metadata(document, json_ld)
    page = Page(url, options, hooks, metadata, Claims(document, scripts, url), traced)
    return run_attempts(document.body, page)


def _check_element_count(document: LexborHTMLParser, limit: int) -> None:
    if limit and (count := len(document.css("*"))) > limit:
        raise LimitError(
            f"the page has {count:,} elements, over the limit of {limit:,}; "
            "raise max_elems_to_parse"
        )


def make_article(best: Attempt, last: Attempt) -> Article:
    page, metadata = best.page, best.page.metadata
    root = best.body.parent or best.body
    # Without these repairs, the writer must still find code and formulas, and does so by class.
    is_tidy = repair_names(page.options.repairs) >= _TIDYING
    html, text, classed = serialize(best.article, not is_tidy)
    article = Article(
        title=metadata.title,
        byline=metadata.byline or page.byline,
        dir=_direction(last),
        lang=(root.attrs["lang"] or "") if "lang" in root.attrs else None,
        content=_content(html, page.options),
        text_content=text,
        length=length(text),
        excerpt=metadata.excerpt or _first_paragraph(best),
        site_name=metadata.site_name,
        published_time=metadata.published_time,
    )
    article.__dict__[_WRITER] = partial(to_markdown, classed, page.base, is_tidy=is_tidy)
    return article


def _content(html: str, options: Options) -> str:
    if options.serializer is None:
        return html
    return options.serializer(body_of(parse_document(f"<!doctype html><body>{html}")))


def _first_paragraph(attempt: Attempt) -> str | None:
    paragraphs = (one for one in attempt.elements if one.tag == "p" and one.parent is not None)
    return next((trim(paragraph.text()) for paragraph in paragraphs), None)


def _direction(attempt: Attempt) -> str | None:
    elements = [attempt.winner_parent, attempt.winner, *attempt.winner_parent.ancestors()]
    if not attempt.is_accepted and attempt.winner_parent is not attempt.body:
        # Readability has reset the body by now, which cuts the way up to it.
        elements = list(takewhile(lambda element: element is not attempt.body, elements))
    return next(filter(None, (element.attrs.get("dir") for element in elements)), None)
