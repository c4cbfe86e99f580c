"""Puts an article inside one of the page templates of `chrome/`."""

import re
from dataclasses import dataclass
from html import unescape

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .sites import HERE, SourceFile

_TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "chrome"),
    autoescape=True,
    undefined=StrictUndefined,
    keep_trailing_newline=True,
)
_HEADING = re.compile(r"<h([23])\b([^>]*)>(.*?)</h\1>", re.DOTALL)
_PRE = re.compile(r"<pre\b.*?</pre>", re.DOTALL)
_COPY = '<button type="button" class="copy" aria-label="Copy to clipboard">Copy</button>'


@dataclass(frozen=True)
class Chrome:
    """`anchor` is a heading's content, and `listing` what stands for a `<pre>`."""

    name: str
    anchor: str = "{heading}"
    listing: str = "{pre}"


CHROMES = (
    Chrome("manual", listing="{pre}" + _COPY),
    Chrome("portal", anchor='{heading} <a class="anchor" href="#{id}" aria-hidden="true">#</a>'),
    Chrome("blog", anchor='<a class="heading-link" href="#{id}">{heading}</a>'),
    Chrome("notes"),
    Chrome(
        "helpdesk",
        anchor='<a class="mr-2 opacity-0" href="#{id}" aria-label="Permalink">§</a>{heading}',
        listing='<div class="relative"><div class="flex justify-end">'
        + _COPY
        + "</div>{pre}</div>",
    ),
)


def page(source: SourceFile, body: str, chrome: Chrome, others: list[SourceFile]) -> str:
    """The tool's markup is edited as text, since a parser would write it back differently."""
    contents = []

    def anchored(match: re.Match[str]) -> str:
        level, attributes, heading = match.groups()
        words = " ".join(unescape(re.sub(r"<[^>]+>", "", heading)).removesuffix("¶").split())
        given = re.search(r'(?:id="|href="#)([^"]+)', match[0])
        target = given[1] if given else re.sub(r"\W+", "-", words.lower()).strip("-")
        contents.append((target, words))
        if "headerlink" in heading:
            return match[0]
        content = chrome.anchor.format(heading=heading, id=target)
        attributes += "" if given else f' id="{target}"'
        return f"<h{level}{attributes}>{content}</h{level}>"

    def with_button(match: re.Match[str]) -> str:
        is_gutter = match.string.endswith('class="linenodiv">', 0, match.start())
        return match[0] if is_gutter else chrome.listing.format(pre=match[0])

    body = _PRE.sub(with_button, _HEADING.sub(anchored, body.strip()))
    return _TEMPLATES.get_template(f"{chrome.name}.html").render(
        page=source, site=source.site.name, body=body, contents=contents, others=others
    )
