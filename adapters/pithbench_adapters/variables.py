"""`{env:NAME}` in a SPEC, and keeping secrets out of all that is stored or printed."""

import os
import re
from collections.abc import Iterator

from pithbench_adapters.errors import AdapterError

REFERENCE = re.compile(r"\{env:([A-Za-z_]\w*)\}")
#: A message may cut or escape a secret, so any piece of this length is masked too.
MIN_PIECE_CHARS = 8
MIN_MASKED_CHARS = 4
MASK = "[hidden]"

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_NAME = re.compile(
    r"(passw(or)?d|passphrase|secret|credentials?|authorization|cookies?|bearer"
    r"|(api|access|auth|secret|private|app|client|consumer|licen[cs]e|subscription) ?key"
    r"|(api|access|auth|secret|private|bearer|refresh|session|security|hf|github) ?token"
    r"|^token|\bo?auth)$"
)
# Such a name holds a secret only if the value looks like one, as in `sort_key=title` it does not.
_DOUBTFUL_NAME = re.compile(r"\b(key|token|pass|pwd?|pat|sig|signature|jwt|session ?id)s?$")
_ORDINARY_NAME = re.compile(r"\b([be]os|pad|unk|sep|cls|mask|stop|special|sort|cache|max|min) ")
_ORDINARY_VALUE = re.compile(r"[A-Za-z_.]{1,15}|.{1,7}|<.*>|\D*\s\D*")
# A switch, a small number, a variable of a shell, code, or the file that holds the secret.
_NO_SECRET = re.compile(
    r"(?i:true|false|none|null|yes|no|on|off)|\d{1,4}|\$(\{?[A-Z_][A-Z\d_]*\}?|\{\w+\}|\(.*)"
    r"|(os|sys|process)\.[a-z]+\b.*|[a-z_.]+[(\[].*"
    r"|\.?\.?~?/[\w./-]*\.\w+|[.~]+/.*|[\w-]+\.(pem|json|txt)"
)
_SCHEME = r"(?:(?:Bearer|Basic|[Tt]oken) +)?"
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,80})"
_VALUE = (
    rf"""(?P<quote>\\?["'])?{_SCHEME}(?P<value>(?(quote)(?:(?!(?P=quote)).)+"""
    r"""|(?:(?!,\s*[\w-]+\s*=|&[\w-]+=)[^\s"'])+))"""
)
_NAMED_VALUES = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAME}={_VALUE}",
        rf",\s*{_NAME}\s*=\s*{_VALUE}",
        rf"""(?<![\w.-])--?(?P<name>[\w-]{{1,80}})["']? +(?!-){_VALUE}""",
        # A member of a JSON object, and a header.
        rf"""["']{_NAME}\\?["']\s*[:,]\s*(?=\\?["']){_VALUE}""",
        rf"""(?:["']|-H ?|--header[ =])(?P<name>[\w-]{{1,80}}): *{_SCHEME}(?P<value>[^"'\\]+)""",
    )
]
_BARE_VALUES = [
    re.compile(pattern)
    for pattern in (
        r"""(?i:https?)://(?P<value>[^/\s:"']+)(?::(?:x-oauth-basic)?)?@""",
        r"""://(?!.{1,500}:x-oauth-basic@)(?:\{env:\w+\}|[^/\s:"'{]*):(?P<value>[^/\s"']+)@""",
        r"""\bcurl\b.*?\s(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:"']*:(?P<value>[^\s"']+)""",
        r"\bBearer +(?P<value>(?![a-z]+\b(?![-._]\w))[\w.~+/=-]{8,})",
        # The keys of some well-known services, by how they start.
        r"(?<![\w/.-])(?P<value>(?:sk-|gh[opsur]_|github_pat_|glpat-|xox[abp]-|AIza|AKIA|eyJ)"
        r"(?=[a-z_.-]*[A-Z\d])[\w.-]{16,}|hf_[A-Za-z\d]{30,})",
    )
]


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


def conceal(text: str) -> str:
    """With a reference to a variable in the place of each literal secret."""
    pieces, done = [], 0
    for start, end, name in sorted(_secrets(text), key=lambda found: (found[0], -found[1])):
        if start >= done:
            pieces += [text[done:start], f"{{env:{name}}}"]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def literal_secrets(text: str) -> list[str]:
    return [text[start:end] for start, end, _ in _secrets(text)]


def holds_secret(variable: str, text: str) -> bool:
    """By the variable's name, or by where the SPEC `text` puts its value."""
    filled = text.replace(f"{{env:{variable}}}", "Trial0value1")
    return _is_secret(variable.upper(), "Trial0value1") or any(
        "Trial0value1" in secret for secret in literal_secrets(filled)
    )


def hidden_values(text: str) -> list[str]:
    """The values of the variables that a SPEC names, and of any that an extractor may inherit."""
    inherited = [
        value
        for name, value in os.environ.items()
        if len(value) >= MIN_PIECE_CHARS and not value.startswith("/") and _is_secret(name, value)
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


def _secrets(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and a name for a variable to hold it."""
    for pattern in (*_NAMED_VALUES, *_BARE_VALUES):
        at = 0
        while found := pattern.search(text, at):
            name, value = found.groupdict().get("name"), found["value"]
            at = found.start("value") - 1 if name else found.end()  # A value may hold more pairs.
            at = max(at, found.end("name") if name else 0)
            if REFERENCE.search(value) or _NO_SECRET.fullmatch(value):
                continue
            is_in_url = name and text[: found.start()].endswith(("?", "&"))
            if not name:
                yield *found.span("value"), "TOKEN"
            elif _is_secret(name.upper() if is_in_url else name, value):
                yield *found.span("value"), "_".join(_NAME_WORD.findall(name)).upper()


def _is_secret(name: str, value: str) -> bool:
    words = " ".join(_NAME_WORD.findall(name)).lower()
    if _SECRET_NAME.search(words):
        return not words.startswith("no ")
    if not _DOUBTFUL_NAME.search(words) or _ORDINARY_NAME.search(words) or words.endswith("tokens"):
        return False
    # Upper case is an environment variable.
    return name.isupper() or "secret" in value.lower() or not _ORDINARY_VALUE.fullmatch(value)
