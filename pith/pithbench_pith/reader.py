"""From a page to its article."""

from collections.abc import Callable
from os import PathLike

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from pithbench_readability import Article, OptionError
from pithbench_readability.dom.source import body_of
from pithbench_readability.dom.tree import Element
from pithbench_readability.extract.attempt import Attempt
from pithbench_readability.reader import parse_with

from .choice import Choice, choose_blocks, kept_pieces
from .model import Model
from .model_file import load_model, shipped_model
from .page.content import content_of
from .reading import Reading, read

ModelSource = Model | str | PathLike[str] | None


def parse(
    html: str | bytes,
    url: str | None = None,
    content_type: str | None = None,
    *,
    model: ModelSource = None,
) -> Article | None:
    """Find the main content of a page, or return None if it has none.

    The arguments and the result are as for the port's `parse`. `model` is the path of a model,
    or, to read its file only once, what `load_model` returned.

    Raises LimitError for a page past the limits, and ModelError for a model that cannot be used.
    """
    return extract(html, url, content_type, resolve(model))


def resolve(model: ModelSource) -> Model:
    if isinstance(model, str | PathLike):
        return load_model(model)
    if not isinstance(model, Model | None):
        raise OptionError(f"model must be a path or a loaded model, not {type(model).__name__}")
    return model or shipped_model()


def extract(
    html: str | bytes,
    url: str | None,
    content_type: str | None,
    model: Model,
    watch: Callable[[Reading, Choice], None] | None = None,
) -> Article | None:
    def content(document: LexborHTMLParser, attempt: Attempt | None) -> Element | None:
        if (reading := read(document, attempt)) is None:
            return None
        choice = choose_blocks(reading.description, model)
        if watch:
            watch(reading, choice)
        if not np.any(kept := kept_pieces(reading, choice.kept)):
            return None
        return content_of(
            body_of(document), reading.layout, reading.outline, kept, reading.pictures
        )

    return parse_with(html, url, content_type, content, model.repairs)
