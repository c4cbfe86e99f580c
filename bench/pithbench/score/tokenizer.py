"""What an output costs a language model: its tokens, and how many of them are boilerplate."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from rapidfuzz.distance import Levenshtein

from pithbench.errors import InputError
from pithbench.score.grams import Flags
from pithbench.score.text import tokens, word_starts

if TYPE_CHECKING:
    import tokenizers

DEFAULT_TOKENIZER = "openai-community/gpt2"
_DIGEST_LENGTH = 8


@dataclass(frozen=True)
class Tokenizer:
    """Names a tokenizer, which each process loads for itself. `source` is a name or a path."""

    name: str
    source: str
    digest: str

    @property
    def signature(self) -> str:
        return f"tokenizer:{self.name}@{self.digest}"

    def starts(self, text: str) -> list[int]:
        """Where each token of `text` starts."""
        model, digest = _load(self.source)
        if digest != self.digest:
            raise InputError(f"the tokenizer {self.name} changed during the run; run it again")
        encodable = text.encode(errors="replace").decode()
        return [start for start, _ in model.encode(encodable, add_special_tokens=False).offsets]


def load_tokenizer(name_or_file: str | Path | None = None) -> Tokenizer:
    """A model's name on the Hugging Face Hub, a `tokenizer.json`, or a folder that holds one."""
    name = source = str(name_or_file or DEFAULT_TOKENIZER)
    path = Path(source).expanduser()
    if path.is_file() or (path / "tokenizer.json").is_file():
        name = path.resolve().name
        source = str((path if path.is_file() else path / "tokenizer.json").resolve())
    elif path.suffix.lower() == ".json" or path.is_absolute() or source.startswith("."):
        raise InputError(f"there is no tokenizer file {source}; name a tokenizer.json or a model")
    _load.cache_clear()
    return Tokenizer(name, source, _load(source)[1])


@cache
def _load(source: str) -> tuple["tokenizers.Tokenizer", str]:
    try:
        import tokenizers
    except ImportError:
        raise InputError("counting tokens needs the extra pithbench[tokens]; install it") from None
    try:
        if Path(source).is_absolute():
            model = tokenizers.Tokenizer.from_str(Path(source).read_text(encoding="utf-8-sig"))
        else:
            model = tokenizers.Tokenizer.from_pretrained(source)
    except Exception as error:  # The library raises bare exceptions.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"cannot load the tokenizer {source} ({cause}); give --tokenizer the name of a model "
            "on the Hugging Face Hub, or a tokenizer.json"
        ) from None
    model.no_truncation()
    model.no_padding()
    return model, hashlib.sha256(model.to_str().encode()).hexdigest()[:_DIGEST_LENGTH]


def leaked_tokens(raw: str, starts: Sequence[int], text: str, leaked: Flags) -> int:
    """How many of the tokens at `starts` belong to the `leaked` words of its rendered `text`.

    Markup, such as a link's target, goes with the word before it, or the first of its line.
    """
    if not leaked.any():
        return 0
    raw_words, raw_starts = word_starts(raw)
    cuts, flags = [], []
    previous = 0
    for same in Levenshtein.opcodes(tokens(text), raw_words, score_hint=64).as_matching_blocks():
        for step in range(same.size):
            start = raw_starts[same.b + step]
            line = raw.rfind("\n", previous, start)
            cuts.append(line if line >= 0 else start - (raw[start - 1 : start] == " "))
            flags.append(leaked[same.a + step])
            previous = start
    owners = np.maximum(np.searchsorted(cuts, starts, side="right") - 1, 0)
    return int(np.array(flags)[owners].sum()) if flags else 0
