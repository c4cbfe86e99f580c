"""What an output costs a language model: its tokens, and how many of them are boilerplate."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from pithbench.errors import InputError
from pithbench.score.align.grams import Flags
from pithbench.score.text import tokens, word_starts

if TYPE_CHECKING:
    import tokenizers

DEFAULT_TOKENIZER = "openai-community/gpt2"
_FILE_NAME = "tokenizer.json"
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

    def count(self, text: str) -> int:
        model, digest = _load(self.source)
        if digest != self.digest:
            raise InputError(f"the tokenizer {self.name} has changed; score the run again")
        encodable = text.encode(errors="replace").decode()
        return len(model.encode(encodable, add_special_tokens=False, padding=None, truncation=None))


def load_tokenizer(name_or_file: str | Path | None = None) -> Tokenizer:
    """A model's name on the Hugging Face Hub, a `tokenizer.json`, or a folder that holds one."""
    name = source = str(name_or_file or DEFAULT_TOKENIZER)
    path = Path(source).expanduser()
    if path.is_file() or (path / _FILE_NAME).is_file():
        name = path.resolve().name
        source = str((path if path.is_file() else path / _FILE_NAME).resolve())
    elif path.suffix.lower() == ".json" or path.is_absolute() or source.startswith("."):
        raise InputError(f"there is no tokenizer file {source}; name a tokenizer.json or a model")
    _load.cache_clear()
    return Tokenizer(name, source, _load(source)[1])


@cache
def _load(source: str) -> tuple["tokenizers.CompiledTokenizer", str]:
    try:
        import tokenizers
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise InputError("counting tokens needs the extra pithbench[tokens]; install it") from None
    try:
        path = source if Path(source).is_absolute() else hf_hub_download(source, _FILE_NAME)
        definition = Path(path).read_text(encoding="utf-8-sig")
        model = tokenizers.Tokenizer.from_str(definition).compile()
    except Exception as error:  # Those of the Hub and of its HTTP client share no other base.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"cannot load the tokenizer {source} ({cause}); give --tokenizer the name of a model "
            f"on the Hugging Face Hub, or a {_FILE_NAME}"
        ) from None
    return model, hashlib.sha256(definition.encode()).hexdigest()[:_DIGEST_LENGTH]


def token_counts(tokenizer: Tokenizer, raw: str, text: str, leaked: Flags) -> tuple[int, int]:
    """The tokens of boilerplate in an output, and all. `leaked` marks the words of its `text`."""
    total = tokenizer.count(raw)
    return min(sum(map(tokenizer.count, _leaked_stretches(raw, text, leaked))), total), total


def _leaked_stretches(raw: str, text: str, leaked: Flags) -> Iterator[str]:
    """Markup, such as a link's target, goes with the word before it, or the first of its line."""
    if not leaked.any():
        return
    raw_words, starts = word_starts(raw)
    opened, previous = None, None
    for same in Levenshtein.opcodes(tokens(text), raw_words, score_hint=64).as_matching_blocks():
        for step in range(same.size):
            start = starts[same.b + step]
            if leaked[same.a + step] != (opened is not None):
                cut = 0 if previous is None else raw.rfind("\n", previous, start) + 1 or start
                if opened is not None:
                    yield raw[opened:cut]
                opened = cut if opened is None else None
            previous = start
    if opened is not None:
        yield raw[opened:]
