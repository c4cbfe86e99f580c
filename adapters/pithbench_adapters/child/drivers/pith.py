"""Our learned extractor, with the shipped model, a user's, or a folder of cross-validated ones."""

from pathlib import Path

import pithbench_pith as pith
import pithbench_readability as port
from pithbench_pith.folds import load_folds, page_digest
from pithbench_pith.model_file import SHIPPED

from ..driver import Driver, Output, Page, PageFailure, Setup, SetupError, from_output
from ..options import check_options

# Whatever a model was trained on: the features and settings were chosen on the first two, and the
# repairs and the Markdown writer that pith builds on were made to pass the others.
_DESIGNED_ON = ("wcxb", "aeb", "fixtures", "reported", "reported-2", "reported-3", "structured")
_NOT_DESIGNED_ON = {"wcxb": "split=kept-aside"}


def load(setup: Setup) -> Driver:
    check_options(setup.options, {"model": None})
    path = Path(str(setup.options.get("model") or SHIPPED)).expanduser()
    try:
        folds = load_folds(path) if path.is_dir() else None
        models = folds.models if folds else [pith.load_model(path)]
    except pith.ModelError as error:
        raise SetupError(str(error)) from None
    model: pith.Model | None = models[0]
    if folds:
        # The worker's own pages for warming up belong to no fold.
        pith.parse("<p>Warming up.</p>", model=model)

    def pick_model(page: Page) -> None:
        nonlocal model
        if folds:
            number = folds.pages.get(page_digest(page.html))
            model = None if number is None else models[number]

    def extract(page: Page) -> Output:
        if model is None:
            raise PageFailure("the folds were not made from this page; use one model's file")
        try:
            article = pith.parse(page.html, page.url, model=model)
        except pith.LimitError as error:
            raise PageFailure(str(error), "limit") from None
        if article is None:
            return Output(None)
        text = article.markdown if setup.markdown else article.text_content
        return Output(text, title=article.title, author=article.byline, date=article.published_time)

    held_out = folds.by_site if folds else ()
    trained_on = [name for one in models for name in one.origin.corpora if name not in held_out]
    seen_whole = [
        name
        for one in models
        for name in one.origin.corpora
        if name not in (*held_out, *one.origin.tuning_only)
    ]
    code = [file for one in (pith, port) for file in Path(one.__file__ or "").parent.rglob("*.py")]
    return Driver(
        extract,
        metadata=from_output,
        before=pick_model,
        warm_up=not folds,
        gives="markdown" if setup.markdown else "text",
        sources=[*code, path],
        developed_on=list(dict.fromkeys([*_DESIGNED_ON, *trained_on])),
        unseen={name: tag for name, tag in _NOT_DESIGNED_ON.items() if name not in seen_whole},
        cross_validated_on=held_out,
        trained_pages=() if folds else models[0].origin.pages,
        trained_addresses=() if folds else models[0].origin.addresses,
    )
