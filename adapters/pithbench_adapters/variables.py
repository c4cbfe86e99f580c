"""`{env:NAME}` in a SPEC, and keeping secrets out of all that is stored or printed."""

import os
import re

from pithbench_adapters.errors import AdapterError
from pithbench_adapters.secrets import conceal, is_secret_name, literal_secrets

REFERENCE = re.compile(r"\{env:([A-Za-z_]\w*)\}")
#: A message may cut or escape a secret, so any piece of this length is masked too.
MIN_PIECE_CHARS = 8
MIN_MASKED_CHARS = 4
MASK = "[hidden]"


def referenced(text: str) -> list[str]:
    return sorted(set(REFERENCE.findall(text)))


def expand(text: str) -> str:
    def value(found: re.Match[str]) -> str:
        if not os.environ.get(found[1]):
            raise AdapterError(f"the variable {found[1]} is empty or not set: export it first")
        return os.environ[found[1]]

    return REFERENCE.sub(value, text)


def refuse_secrets(text: str) -> None:
    if (safe := conceal(text)) != text:
        raise AdapterError(
            "a secret in a SPEC would be stored with the run: put it in an environment variable, "
            f"and name that in its place, as in {safe}"
        )


def holds_secret(variable: str, text: str) -> bool:
    """By the variable's name, or by where the SPEC `text` puts its value."""
    trial = "Trial0value1"
    found = literal_secrets(text.replace(f"{{env:{variable}}}", trial))
    return is_secret_name(variable) or any(trial in secret for secret in found)


def hidden_values(text: str) -> list[str]:
    """The values of the variables that a SPEC names, and of any that an extractor may inherit."""
    inherited = [
        value
        for name, value in os.environ.items()
        if len(value) >= MIN_PIECE_CHARS and not value.startswith("/") and is_secret_name(name)
    ]
    return [*inherited, *(os.environ.get(name, "") for name in referenced(text))]


def secret_values(text: str) -> list[str]:
    """Those of the SPEC's variables that are secret, and too long to be in a page by chance."""
    values = (os.environ.get(name, "") for name in referenced(text) if holds_secret(name, text))
    return [value for value in values if len(value) >= MIN_PIECE_CHARS]


def mask(message: str, values: list[str]) -> str:
    """The message without these values, or any long piece of one."""
    is_hidden = [False] * len(message)
    for value in (each for each in values if len(each) >= MIN_MASKED_CHARS):
        size = min(len(value), MIN_PIECE_CHARS)
        pieces = {value[at : at + size] for at in range(len(value) - size + 1)}
        for at in range(len(message)):
            if message[at : at + size] in pieces:
                is_hidden[at : at + size] = [True] * size
    return "".join(
        MASK * (at == 0 or not is_hidden[at - 1]) if is_hidden[at] else char
        for at, char in enumerate(message)
    )
