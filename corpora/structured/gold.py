"""A source's gold: the article as its page shows it, in GFM with dollar math, and as text."""

import re
import textwrap
from collections.abc import Callable
from urllib.parse import urljoin

import lxml.html
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .sites import SourceFile

PARSER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)

_CODE = re.compile(r"(^ *```\w+\n(?s:.*?)^ *```$|`[^`\n]+`)", re.MULTILINE)
_INDENTED = r"((?:\n|    .*\n)+)"
_MKDOCS_TAB = re.compile(rf'^=== "(.+)"\n{_INDENTED}', re.MULTILINE)
_MKDOCS_TABS = re.compile(rf"(?:{_MKDOCS_TAB.pattern})+", re.MULTILINE)
_MKDOCS_NOTE = re.compile(rf"^!!! (\w+)\n{_INDENTED}", re.MULTILINE)
_FORMULA = re.compile(r"\$\$[^$]+\$\$|\$[^$]+\$")


def markdown(source: SourceFile, body: str) -> str:
    """`body` is the tool's HTML. It is read only for formulas whose TeX the page lacks."""
    article = _without_containers(source.markdown.partition("\n")[2])
    article = _outside_code(article, lambda prose: _footnotes(_links(prose, source), source))
    if not source.site.keeps_tex:
        shown = (_characters(math) for math in lxml.html.fromstring(body).iter("math"))
        article = _outside_code(article, lambda prose: _FORMULA.sub(lambda _: next(shown), prose))
    return _outside_code(article, lambda prose: re.sub(r"\n{3,}", "\n\n", prose)).strip()


def text(gold_markdown: str) -> str:
    """A line for each paragraph, heading, list item and cell. A formula is its TeX."""
    blocks = (_block_text(token).strip("\n") for token in PARSER.parse(gold_markdown))
    return "\n".join(block for block in blocks if block)


def _block_text(token: Token) -> str:
    if token.type == "html_block":
        cells = lxml.html.fromstring(token.content).iter("th", "td")
        return "\n".join(cell.text for cell in cells if cell.text)
    if token.type == "inline":
        return "".join(child.content for child in token.children or ())
    return token.content


def _outside_code(article: str, change: Callable[[str], str]) -> str:
    parts = _CODE.split(article)
    parts[::2] = map(change, parts[::2])
    return "".join(parts)


def _without_containers(article: str) -> str:
    """Tabs and admonitions become their labels and their content, in the order of the page."""

    def labels_then_panels(tab_set: re.Match[str]) -> str:
        labels, panels = zip(*_MKDOCS_TAB.findall(tab_set[0]), strict=True)
        return "\n\n".join([*labels, *map(textwrap.dedent, panels)])

    article = _MKDOCS_TABS.sub(labels_then_panels, article)
    article = _MKDOCS_NOTE.sub(lambda m: f"{m[1].title()}\n\n{textwrap.dedent(m[2])}", article)
    article = re.sub(r"(?m)^:::\{tab-item\} (.+)$", r"\1\n", article)
    article = re.sub(r"(?m)^:::\{(\w+)\}$", lambda m: f"{m[1].title()}\n", article)
    return re.sub(r"(?m)^:{3,}(\{tab-set\})?$", "", article)


def _links(prose: str, source: SourceFile) -> str:
    return re.sub(r"\]\(([^)\s]+)\)", lambda m: f"]({urljoin(source.url, m[1])})", prose)


def _footnotes(prose: str, source: SourceFile) -> str:
    """Sphinx sets each note as a block with a label. The other tools make a numbered list."""
    tool = source.site.tool
    prose = re.sub(r"(?m)^\[\^(\d)\]:", r"\\[\1\\]" if tool == "sphinx" else r"\1.", prose)
    return re.sub(r"\[\^(\d)\]", r"\\[\1\\]" if tool in ("sphinx", "markdown-it") else r"\1", prose)


def _characters(math: lxml.html.HtmlElement) -> str:
    characters = "".join(str(part).strip() for part in math.itertext())
    return re.sub(r"([\\`*_\[\]<|$])", r"\\\1", characters)
