"""From HTML to text and to Markdown. Each converter loads its library when it is first called."""

from functools import partial

from .links import absolute


def html_to_text(html: str) -> str:
    """The visible text, with a line break between blocks."""
    import html_text
    import lxml.etree
    import lxml.html

    # Without `huge_tree`, libxml2 silently drops whatever is nested more than 255 deep.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = lxml.etree.fromstring(html.replace("\0", "").encode(errors="replace") or b" ", parser)
    if tree is None:
        return ""
    lxml.etree.strip_elements(tree, "title", "template", with_tail=False)
    return html_text.extract_text(tree)


def html_to_markdown(html: str, url: str | None = None) -> str:
    """For gold, which our extractors' own writer must not write. Links come out absolute."""
    import turbohtml

    document = turbohtml.parse(html, positions=False)
    if base := document.base_url(url or ""):
        document.rewrite_links(partial(absolute, base))
    return document.to_markdown()
