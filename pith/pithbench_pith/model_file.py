"""A model as a JSON file: trees, weights and digests. Loading it runs no code."""

import hashlib
import json
from dataclasses import asdict
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .arrays import Array
from .errors import ModelError
from .features import FEATURE_VERSION
from .features.terms import SLOTS
from .model import Model, Origin, Pass
from .trees import Trees

KIND = "pith-model"
FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("model.json")
MAX_BYTES = 100_000_000
WEIGHT_STEP = 0.001
_HEAD_BYTES = 40


@cache
def shipped_model() -> Model:
    return load_model(SHIPPED)


def load_model(path: str | PathLike[str]) -> Model:
    """Raises ModelError for a file that is missing, damaged or of another version."""
    stored = _read(Path(path))
    for key, wanted in (("format", FORMAT_VERSION), ("feature_version", FEATURE_VERSION)):
        if stored.get(key) != wanted:
            raise ModelError(
                f"the model {path} has {key.replace('_', ' ')} {stored.get(key)}, but this pith "
                f"reads version {wanted}; train it again with `pithbench train`"
            )
    # LightGBM may crash on trees that are not as it wrote them.
    if stored.pop("sha256", None) != _checksum(stored):
        raise _damaged(path, "its checksum does not match")
    try:
        origin = {
            key: tuple(v) if isinstance(v, list) else v for key, v in stored["origin"].items()
        }
        return Model(
            _read_pass(stored["first"]),
            Trees(stored["second"]),
            tuple(map(_read_pass, stored["adjustments"])),
            Origin(**origin),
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
        "first": _stored_pass(model.first),
        "second": model.second.text,
        "adjustments": list(map(_stored_pass, model.adjustments)),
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


def _stored_pass(one: Pass) -> dict[str, Any]:
    return {"trees": one.trees.text, "names": _sparse(one.names), "words": _sparse(one.words)}


def _read_pass(stored: dict[str, Any]) -> Pass:
    return Pass(Trees(stored["trees"]), _dense(stored["names"]), _dense(stored["words"]))


def _sparse(weights: Array) -> dict[str, list[int]]:
    slots = np.flatnonzero(weights)
    steps = np.rint(weights[slots] / WEIGHT_STEP).astype(int)
    return {"gaps": np.diff(slots, prepend=0).tolist(), "steps": steps.tolist()}


def _dense(stored: dict[str, list[int]]) -> Array:
    weights = np.zeros(SLOTS, np.float32)
    weights[np.cumsum(stored["gaps"], dtype=int)] = np.array(stored["steps"]) * WEIGHT_STEP
    return weights
