"""Finding the literal secrets in a SPEC, by their names, places and shapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_NAME = re.compile(
    r"(passw(or)?d|passphrase|secret|credential|authorization|bearer"
    r"|(api|access|auth|secret|private|app|client|consumer|licen[cs]e|subscription) ?key"
    r"|(api|access|auth|secret|private|bearer|refresh|session|security|hf|github) ?token)s?$"
    r"|^(token|o?auth|cookies?)$"
)
# Such a name holds a secret only if the value looks like one, which `sort_key=title` does not.
_DOUBTFUL_NAME = re.compile(
    r"\b(key|token|auth|cookie|pass|pwd?|pat|sig(nature)?|jwt|session ?id)$"
)
_ORDINARY_NAME = re.compile(
    r"\b([be]os|pad|unk|sep|cls|mask|stop|special|sort|cache|max|min|no|config) "
)
_ORDINARY_VALUE = re.compile(r"[a-z][A-Za-z]{,10}([_.][a-z]{1,11})?|.{1,7}|<.*>|\D*\s\D*")
_NO_SECRET = re.compile(
    r"""(?x) (?i:true|false|none|null|yes|no|on|off|basic|digest) | \d{1,4}  # A switch, a count.
    | .*\{env:\w+\}.* | \$(\{?[A-Z_][A-Z\d_]*\}?|\{\w+\}|\(.*)              # A variable.
    | (os|sys|process)\.[a-z]+\b.* | [a-z_.]+[(\[](.*[)\]].*)?              # Code.
    | /[\w./-]*\.\w+ | [.~]+/.* | [\w-]+\.(pem|json|txt)                    # A file.
    """
)

_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,80})"
_SCHEME = r"(?:(?:Bearer|Basic|[Tt]oken) +)?"
_QUOTED = rf"""\[?(?P<quote>\\?["']){_SCHEME}(?P<value>(?:(?!(?P=quote)).)+)"""
_NEXT = r",\s*[\w-]+\s*=|&[\w-]+="
_WORD = rf"""{_SCHEME}(?P<value>(?:(?!{_NEXT})[^\s"'])+)"""
_OPTION = rf"""(?!\[?["']){_SCHEME}(?P<value>(?:(?!{_NEXT}).)+)"""
_HEADER = rf"""{_SCHEME}(?P<value>[^"'\\]+)"""
# What comes before a value and names it, and how that value may be written.
_NAMED = [
    (re.compile(before), [*map(re.compile, values)])
    for before, *values in (
        (rf",\s*{_NAME}\s*=\s*", _QUOTED, _OPTION),
        (rf"{_NAME}=", _QUOTED, _WORD),
        (rf"(?<!c )'{_NAME}=", r"(?P<value>[^']+)"),  # One word of a command, but no `sh -c`.
        (r"""(?<![\w.-])--?(?P<name>[\w-]{1,80})["']? +(?!-)""", _QUOTED, _WORD),
        (rf"""["']{_NAME}\\?["']\s*[:,]\s*""", _QUOTED),
        (rf"""(?:-H ?|--header[ =])["']?{_NAME}: *""", _HEADER),
        (r"""["'](?P<name>\w+-[\w-]{1,80}|(?i:authorization|cookie)): *""", _HEADER),
        (r"""\s(?P<name>\w+-[\w-]{1,80}|Authorization):""", _WORD),
    )
]
_UNNAMED = [
    re.compile(pattern)
    for pattern in (
        # In an address: a user with no password of its own, and a password, which is no port.
        r"""(?i:https?)://(?P<value>[^/\s:"']+)(?::(?:x-oauth-basic)?)?@""",
        r"""://(?:\{env:\w+\}|[^/\s:"'{@\[]*):(?!\d+/|x-oauth-basic@)"""
        r"""(?P<value>[^/\s"']+|[^\s"'@,]{1,200})@""",
        r"""\bcurl\b.{,999}?\s(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:"']*:(?P<value>[^\s"']+)""",
        r"\bBearer +(?P<value>(?![a-z]+\b(?![-._]\w))[\w.~+/=-]{8,})",
        # The keys of some well-known services, by how they start.
        r"(?<![\w/.-])(?P<value>(?:sk-|gh[opsur]_|github_pat_|glpat-|xox[abp]-|AIza|AKIA|eyJ)"
        r"(?=[a-z_.-]*[A-Z\d])[\w.-]{16,}|hf_[A-Za-z\d]{30,})",
    )
]


class Secret(NamedTuple):
    start: int
    end: int
    #: A name for a variable to hold it.
    variable: str


def conceal(text: str) -> str:
    """With a reference to a variable in the place of each literal secret."""
    pieces, done = [], 0
    for secret in sorted(_find(text), key=lambda found: (found.start, -found.end)):
        if secret.start >= done:
            pieces += [text[done : secret.start], f"{{env:{secret.variable}}}"]
        done = max(done, secret.end)
    return "".join([*pieces, text[done:]])


def literal_secrets(text: str) -> list[str]:
    return [text[secret.start : secret.end] for secret in _find(text)]


def is_secret_name(name: str) -> bool:
    """Whether a value of this name can be a secret."""
    words = _words(name)
    is_candidate = _SECRET_NAME.search(words) or _DOUBTFUL_NAME.search(words)
    return bool(is_candidate and not _ORDINARY_NAME.search(words))


def _find(text: str) -> Iterator[Secret]:
    for pattern in _UNNAMED:
        for found in pattern.finditer(text):
            if not _NO_SECRET.fullmatch(found["value"]):
                yield Secret(*found.span("value"), "TOKEN")
    for before, values in _NAMED:
        at = 0
        while named := before.search(text, at):
            name, at = named["name"], named.end("name")
            matches = (value.match(text, named.end()) for value in values)
            value = next(filter(None, matches), None) if is_secret_name(name) else None
            if value and _is_secret(named, value["value"]):
                yield Secret(*value.span("value"), _words(name).upper().replace(" ", "_"))
                at = value.end()


def _is_secret(named: re.Match[str], value: str) -> bool:
    name, text = named["name"], named.string
    # An environment variable, a query's parameter and an option of `llm` leave no doubt.
    is_sure = name.isupper() or text.endswith(("?", "&"), 0, named.start())
    is_sure = is_sure or text[:4].lower() == "llm," or bool(_SECRET_NAME.search(_words(name)))
    looks_secret = "secret" in value.lower() or not _ORDINARY_VALUE.fullmatch(value)
    return (is_sure or looks_secret) and not _NO_SECRET.fullmatch(value)


def _words(name: str) -> str:
    return " ".join(_NAME_WORD.findall(name)).lower()
