"""A model as a JSON file: trees, weights and digests. Loading it runs no code."""

import hashlib
import json
from dataclasses import asdict
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from pithbench_readability import REPAIRS

from .arrays import Array
from .errors import ModelError
from .features import FEATURE_VERSION
from .features.terms import SLOTS
from .model import Adjustment, FirstPass, Lexicon, Model, Origin
from .network import Network
from .trees import Trees

KIND = "pith-model"
FORMAT_VERSION = 2
SHIPPED = Path(__file__).with_name("model.json")
MAX_BYTES = 100_000_000
_WEIGHT_STEP = 0.0001
_HEAD_BYTES = 40
# Format 1 does not name the repairs that a model was trained with. They were these.
_REPAIRS_OF_FORMAT_1 = (
    "hidden-content", "formulas", "code", "inline", "lazy-images", "consent", "furniture",
    "captions", "tooltips", "thread", "replies", "other-stories", "content-names", "common-names",
    "linked-prose", "promo-siblings", "split-body", "overview", "structure", "teasers",
    "link-lists", "orphan-headings", "short-story", "no-article", "block-spacing", "title",
    "byline", "date", "predictor",
)  # fmt: skip


@cache
def shipped_model() -> Model:
    return load_model(SHIPPED)


def load_model(path: str | PathLike[str]) -> Model:
    """Raises ModelError for a file that is missing, damaged or of another version."""
    stored = _read(Path(path))
    for key, known in (("format", (1, FORMAT_VERSION)), ("feature_version", (FEATURE_VERSION,))):
        if stored.get(key) not in known:
            raise ModelError(
                f"the model {path} has {key.replace('_', ' ')} {stored.get(key)}, but this pith "
                f"reads version {known[-1]}; train it again with `pithbench train`"
            )
    # LightGBM may crash on trees that are not as it wrote them.
    if stored.pop("sha256", None) != _checksum(stored):
        raise _damaged(path, "its checksum does not match")
    try:
        origin: dict[str, Any] = {
            key: tuple(v) if isinstance(v, list) else v for key, v in stored["origin"].items()
        }
        network = Network(**{name: _from_steps(one) for name, one in stored["network"].items()})
        repairs = tuple(stored.get("repairs", _REPAIRS_OF_FORMAT_1))
        if unknown := set(repairs) - REPAIRS.keys():
            raise ModelError(
                f"the model {path} needs the repair {min(unknown)!r}, which this version lacks; "
                "upgrade, or train it again with `pithbench train`"
            )
        return Model(
            FirstPass(network, _read_lexicon(stored["lexicon"])),
            Trees(stored["trees"]),
            tuple(
                Adjustment(Trees(one["trees"]), _read_lexicon(one["lexicon"]))
                for one in stored["adjustments"]
            ),
            Origin(**origin),
            repairs,
        )
    except (LookupError, TypeError, ValueError, AttributeError):
        raise _damaged(path, "a part of it is missing or wrong") from None


def is_model(path: Path) -> bool:
    """Whether the file starts as a model does, be it damaged or of another version."""
    with path.open("rb") as file:
        return KIND.encode() in file.read(_HEAD_BYTES)


def model_text(model: Model) -> str:
    stored = {
        "kind": KIND,
        "format": FORMAT_VERSION,
        "feature_version": FEATURE_VERSION,
        "origin": asdict(model.origin),
        "repairs": model.repairs,
        "network": {name: _steps(one) for name, one in vars(model.first.network).items()},
        "lexicon": _stored_lexicon(model.first.lexicon),
        "trees": model.second.text,
        "adjustments": [
            {"trees": one.trees.text, "lexicon": _stored_lexicon(one.lexicon)}
            for one in model.adjustments
        ],
    }
    stored["sha256"] = _checksum(stored)
    lines = (
        f'"{key}": {json.dumps(value, separators=(",", ":"))}' for key, value in stored.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise ModelError(f"{path} is over the limit of {MAX_BYTES:,} bytes for a model")
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError):
        raise _damaged(path, "it is not whole JSON") from None
    if not isinstance(stored, dict) or stored.get("kind") != KIND:
        raise ModelError(f"{path} is no model of pith; `pithbench train` writes one")
    return stored


def _damaged(path: str | PathLike[str], why: str) -> ModelError:
    return ModelError(f"{path} is damaged or no model of pith: {why}; copy or train it again")


def _checksum(stored: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()


def as_stored(weights: Array) -> Array:
    """Rounded, so that a model is the same before it is written and after it is read."""
    return _from_steps(_steps(weights))


def _steps(weights: Array) -> Any:
    return np.rint(weights.astype(float) / _WEIGHT_STEP).astype(int).tolist()


def _from_steps(steps: Any) -> Array:
    weights: Array = (np.array(steps) * _WEIGHT_STEP).astype(np.float32)
    return weights


def _stored_lexicon(lexicon: Lexicon) -> dict[str, Any]:
    stored = {}
    for name, weights in vars(lexicon).items():
        slots = np.flatnonzero(weights)
        stored[name] = {"gaps": np.diff(slots, prepend=0).tolist(), "steps": _steps(weights[slots])}
    return stored


def _read_lexicon(stored: dict[str, Any]) -> Lexicon:
    found = {name: np.zeros(SLOTS, np.float32) for name in stored}
    for name, sparse in stored.items():
        found[name][np.cumsum(sparse["gaps"], dtype=int)] = _from_steps(sparse["steps"])
    return Lexicon(**found)
