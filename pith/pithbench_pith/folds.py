"""A folder of models from cross-validation, which answers each page with one that never saw it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import ModelError
from .model import Model
from .model_file import load_model

INDEX = "folds.json"
FORMAT_VERSION = 1
_DIGEST_LENGTH = 12


@dataclass(frozen=True)
class Folds:
    models: Sequence[Model]
    pages: Mapping[str, int]
    """For each page's digest, the number of its model."""
    by_site: Sequence[str]
    """The corpora on which no model saw a site that it answers for."""


def page_digest(html: str) -> str:
    return hashlib.sha256(html.encode("utf-8", "surrogatepass")).hexdigest()[:_DIGEST_LENGTH]


def model_name(number: int) -> str:
    return f"fold-{number + 1}.json"


def index_text(folds: Folds) -> str:
    index = {"models": len(folds.models), "by_site": folds.by_site, "pages": folds.pages}
    return json.dumps({"format": FORMAT_VERSION, **index}, indent=0) + "\n"


def load_folds(folder: Path) -> Folds:
    remedy = "give a model's file, or a folder from `pithbench train --keep-folds`"
    try:
        index = json.loads((folder / INDEX).read_bytes())
        if index["format"] != FORMAT_VERSION:
            raise ModelError(
                f"{folder / INDEX} has format {index['format']}, not {FORMAT_VERSION}; {remedy}"
            )
        models = [load_model(folder / model_name(number)) for number in range(index["models"])]
        folds = Folds(models, index["pages"], index["by_site"])
        seen = [set(model.origin.pages) for model in models]
        leaks = any(page in seen[number] for page, number in folds.pages.items())
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise ModelError(f"{folder} has no readable {INDEX}; {remedy}") from None
    if leaks:
        raise ModelError(f"a model in {folder} was trained on a page that it answers for; {remedy}")
    return folds
