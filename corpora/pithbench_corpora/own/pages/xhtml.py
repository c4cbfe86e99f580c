"""Read XHTML as XML, and write it as the HTML that means the same.

Every extractor parses HTML, to which `<script src="a.js"/>` opens a script that never ends.
"""

import io
import re
from collections.abc import Mapping
from html import escape
from html.entities import html5

from pithbench_corpora import files

XHTML_TYPE = "application/xhtml+xml"
HTML_TYPES = ("text/html", XHTML_TYPE)

_XHTML = "{http://www.w3.org/1999/xhtml}"
_ATTRIBUTE_PREFIXES = {
    "{http://www.w3.org/XML/1998/namespace": "xml:",
    "{http://www.w3.org/1999/xlink": "xlink:",
    "{http://www.idpf.org/2007/ops": "epub:",
}
_VOID = frozenset(
    "area base br col embed hr img input link meta param source track wbr".split()  # noqa: SIM905
)
_RAW_TEXT = ("script", "style")
_SELF_CLOSED = re.compile(r"""<([\w:.-]++)((?:[^<>"'/]++|"[^<"]*+"|'[^<']*+'|/(?!>))*+)/>""")
# A CDATA section that no script's comment hides, an entity of the page's own, a prefixed root.
_XML_ONLY = re.compile(
    r"<!\[CDATA\[(?!\s*\*/)(?<![/*]<!\[CDATA\[)(?<!// <!\[CDATA\[)|<!ENTITY|<\w+:html"
)
_NAMED_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|&(\w+;)", re.DOTALL)


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def as_html(text: str) -> str:
    """A page that HTML parsers already read rightly stays as it is, and keeps its fingerprint."""
    from lxml import etree

    self_closed = {match[1] for match in _SELF_CLOSED.finditer(text)} - _VOID
    needs_xml = _XML_ONLY.search(text) is not None
    if not self_closed and not needs_xml:
        return text
    writer = _HtmlWriter()
    parser = etree.XMLParser(
        target=writer,  # type: ignore[arg-type]
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
    )
    try:
        etree.fromstring(_NAMED_ENTITY.sub(_numbered, text.lstrip()).encode(), parser)
    except etree.XMLSyntaxError:
        # It is no XML after all, but its author still meant these tags to be closed.
        return _SELF_CLOSED.sub(_with_end_tag, text)
    if not needs_xml and self_closed.isdisjoint(writer.html_tags):
        return text
    # XML has no quirks mode, and a doctype says the same to HTML parsers.
    return f"<!DOCTYPE html>{writer.html.getvalue()}"


def _numbered(match: re.Match[str]) -> str:
    """XHTML's DTDs define HTML's entities, and are never fetched."""
    characters = html5.get(match[1] or "")
    return "".join(f"&#{ord(each)};" for each in characters) if characters else match[0]


def _with_end_tag(match: re.Match[str]) -> str:
    return match[0] if match[1].lower() in _VOID else f"<{match[1]}{match[2]}></{match[1]}>"


class _HtmlWriter:
    """A target of lxml's parser. It builds no tree, so a page costs only its own size."""

    def __init__(self) -> None:
        self.html = io.StringIO()
        self.html_tags: set[str] = set()
        self._raw: list[str] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        if tag in (name, _XHTML + name):
            self.html_tags.add(name)
        self._write(f"<{name}")
        for key, value in attributes.items():
            space, _, local = key.rpartition("}")
            self._write(f' {_ATTRIBUTE_PREFIXES.get(space, "")}{local}="{escape(value)}"')
        self._write(">")
        if tag.removeprefix(_XHTML) in _RAW_TEXT:
            self._raw = []

    def end(self, tag: str) -> None:
        name = tag.rpartition("}")[2]
        if self._raw is not None and name in _RAW_TEXT:
            self._write(re.sub(f"(?i)</(?={name})", r"<\\/", "".join(self._raw)))
            self._raw = None
        if name not in _VOID:
            self._write(f"</{name}>")

    def data(self, text: str) -> None:
        if self._raw is None:
            self._write(escape(text, quote=False))
        else:
            self._raw.append(text)

    def comment(self, text: str) -> None:
        # To HTML, a comment that starts with ">" has ended there.
        self._write(f"<!--{' ' * text.startswith(('>', '->'))}{text}-->")

    def close(self) -> None:
        pass

    def _write(self, text: str) -> None:
        self.html.write(text)
        if self.html.tell() > files.MAX_ROW_CHARS:
            files.refuse_oversized("the XHTML page, with its entities,")
