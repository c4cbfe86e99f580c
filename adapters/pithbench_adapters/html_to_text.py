"""The one converter for every extractor that returns only HTML."""

import html_text
import lxml.etree
import lxml.html


def html_to_text(html: str) -> str:
    """The visible text, with a line break between blocks."""
    # Without `huge_tree`, libxml2 silently drops whatever is nested more than 255 deep.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = lxml.etree.fromstring(html.replace("\0", "").encode(errors="replace") or b" ", parser)
    if tree is None:
        return ""
    lxml.etree.strip_elements(tree, "title", "template", with_tail=False)
    return html_text.extract_text(tree)
