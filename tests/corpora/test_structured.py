"""The corpus `structured`: it stays the same, and its gold asks only for what its pages hold."""

import hashlib
import json
import re
from collections import Counter
from urllib.parse import urljoin

import lxml.html
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from corpora.structured import gold
from corpora.structured.sites import SITES, sources
from pithbench_corpora import open_corpus
from pithbench_corpora.catalog import CATALOG

PAGES = list(open_corpus("structured").pages())
MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
# What a page says twice, or adds to its article.
EXTRAS = (
    "//button | //*[@class='linenos' or @class='katex-html' or @class='MathJax_Preview']"
    " | //semantics/*[not(self::annotation)]"
)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.id)


def words(text):
    return tuple(re.findall(r"\w+", text))


def tree(html):
    root = lxml.html.document_fromstring(html)
    for extra in root.xpath(EXTRAS):
        extra.drop_tree()
    for block in root.iter("td", "th", "label", "p"):
        block.tail = f" {block.tail or ''}"
    return root


def units(root, url):
    def said(element):
        return words(element.text_content())

    return Counter(
        [
            *(("code", pre.text_content().strip("\n")) for pre in root.iter("pre")),
            *((heading.tag, said(heading)) for heading in root.iter("h2", "h3")),
            *(("item", len(li.xpath("ancestor::li")), said(li)) for li in root.iter("li")),
            *(("link", said(a), urljoin(url, a.get("href"))) for a in root.iter("a")),
            *(
                ("row", *((said(cell), cell.get("colspan"), cell.get("rowspan")) for cell in row))
                for row in root.iter("tr")
            ),
        ]
    )


def test_the_corpus_is_pinned():
    """Stored baselines hold its fingerprint, so new or changed pages belong in a new corpus."""
    content = [
        (p.id, p.read(), p.url, p.gold.title, p.gold.text, p.gold.markdown, p.tags) for p in PAGES
    ]
    assert hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16] == "9e182502bc7b5dab"
    assert len(PAGES) == CATALOG["structured"].pages


def test_the_gold_comes_from_the_sources():
    written = [source for site in SITES for source in sources(site)]
    for source, page in zip(written, PAGES, strict=True):
        assert gold.markdown(source, page.read()) == page.gold.markdown
        assert gold.text(page.gold.markdown) == page.gold.text


def test_there_are_enough_sites_to_resample():
    assert len({page.site for page in PAGES}) == 15


@pytest.mark.parametrize(
    ("tag", "value", "markup"),
    [
        ("tool", "sphinx", 'class="headerlink"'),
        ("tool", "mkdocs", "md-typeset"),
        ("tool", "pandoc", 'class="math |<annotation'),
        ("tool", "python-markdown", "codehilite"),
        ("highlighter", "pygments", 'class="(highlight|codehilite)"'),
        ("highlighter", "skylighting", "sourceCode"),
        ("highlighter", "highlight.js", 'class="hljs-'),
        ("highlighter", "prism", 'class="token '),
        ("highlighter", "shiki", 'class="shiki '),
        ("line-numbers", "table", '<td class="linenos">'),
        ("line-numbers", "inline", '<span class="linenos">'),
        ("line-numbers", "css", "numberLines"),
        ("math", "katex-rendered", "katex-html"),
        ("math", "katex-source", 'class="math display"'),
        ("math", "mathjax-delimiters", r"\\\("),
        ("math", "mathjax-script", 'type="math/tex'),
        ("math", "mathjax-rendered", "<mjx-container"),
        ("math", "mathml-annotated", "application/x-tex"),
        ("math", "mathml", "<math "),
        ("nested-lists", "true", r"(?s)<li>((?!</li>).)*<[ou]l"),
        ("footnotes", "true", "footnote"),
        ("table-pipes", "true", r"<td[^\n]*\|"),
        ("table-spans", "true", "<t[dh] (col|row)span"),
        ("tabs", "true", "tabbed-set|sd-tab-set"),
        ("tab-characters", "true", "\t"),
        ("admonitions", "true", 'class="admonition'),
        ("relative-links", "true", r'href="(\.\.|/guide|/policy|/reference)/[^"]+">[a-z]'),
        ("absolute-links", "true", r'<a\s[^>]*href="https:'),
        ("inline-formulas", "true", r'<math|class="math|arithmatex'),
        ("display-formulas", "true", r'display="block"|math display|mode=display|\\\['),
    ],
)
def test_each_tool_and_feature_is_on_several_pages(tag, value, markup):
    tagged = [page for page in PAGES if page.tags.get(tag) == value]
    assert len(tagged) >= 2
    assert [page.id for page in tagged if not re.search(markup, page.read())] == []


@every_page
def test_the_gold_text_is_one_unbroken_stretch_of_the_page(page):
    shown = " ".join(words(tree(page.read()).body.text_content()))
    article = " ".join(words(f"{page.gold.title} {page.gold.text}"))
    assert article in shown


@every_page
def test_the_page_holds_the_gold_structure_and_more(page):
    wanted = units(tree(MARKDOWN.render(page.gold.markdown)), url="")
    held = units(tree(page.read()), page.url)
    assert not wanted - held
    assert {"item", "link"} <= {kind for kind, *_ in held - wanted}


@every_page
def test_the_page_holds_the_tex_of_each_gold_formula(page):
    formulas = tree(MARKDOWN.render(page.gold.markdown)).find_class("math")
    assert bool(formulas) == (page.tags.get("tex") == "true")
    text = tree(page.read()).text_content()
    assert [formula.text for formula in formulas if formula.text.strip() not in text] == []
