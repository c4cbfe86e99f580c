"""The index of a page answers as lexbor would, whatever the repairs have done to the page."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from pithbench_corpora import open_corpus
from pithbench_readability.dom.document import Document
from pithbench_readability.extract.names import by_first_letter
from pithbench_readability.extract.prepare import reveal_noscript_images, simplify_markup
from pithbench_readability.options import Options
from pithbench_readability.reader import read_document
from pithbench_readability.repairs import hooks_for
from tests.port.pages import SENTENCE

EDITED = [
    "<p>One<br><br><font>two</font><br> <br>three</p><img alt=none>",
    "<span><img src=x.gif></span><noscript><picture><img src=a.jpg></picture></noscript>",
    f"<noscript><p>{SENTENCE * 20}<style>p {{}}</style></noscript>",
    "<ruby>a<rt><b>b</b></rt></ruby><h2>A<span class=mw-editsection><a>edit</a></span></h2>",
    r"<script src=mathjax.js></script><p>So \(x\).<script type=math/tex>y</script>",
    "<div><code>one<br>two</code></div><table><td><i class='fa fa-check'></i></table>",
]


def addresses(nodes):
    return [node.mem_id for node in nodes]


def test_each_edit_keeps_the_index_true():
    corpora = ("reported", "reported-2", "reported-3", "structured")
    pages = [page.read() for name in corpora for page in open_corpus(name).pages()]
    hooks = hooks_for(("all",))
    edits = [*hooks.prepare, reveal_noscript_images, lambda one: simplify_markup(one, hooks.inline)]
    for html in [*EDITED, *pages]:
        document = Document(read_document(html, None, Options(repairs=("all",))))
        tags = set()
        for edit in [lambda _: None, *edits]:
            edit(document)
            tags |= {node.tag for node in document.tree.css("*")}
            for tag in tags:
                assert addresses(document.tags(tag)) == addresses(document.tree.tags(tag)), edit


@pytest.mark.parametrize(
    ("selector", "count"),
    [
        ("main", 1), ("nav", 0), (".Old", 1), ("p.price", 1), ("b.price", 0), (".pri", 0),
        ("[class*=pri]", 1), ('[class~="price"]', 1), ("[role=main]", 1), ("[role=row]", 0),
        ("[itemprop~=articleBody]", 1), ("[style*=red]", 1), ("main > p", 1),
    ],
)  # fmt: skip
def test_a_selector_is_skipped_only_if_it_cannot_match(selector, count):
    html = (
        "<main role=main itemprop='a articleBody'><p class='Old\tprice' style=color:red><b class>"
    )
    tree = LexborHTMLParser(html)
    found = Document(tree).css(selector, "aside")
    assert addresses(found) == addresses(tree.css(selector))
    assert len(found) == count


def test_an_attribute_of_svg_with_a_prefix_is_no_error():
    document = Document(LexborHTMLParser("<svg><a xlink:role=main></a></svg><p role=note>"))
    assert [node.tag for node in document.css("[role=note]")] == ["p"]


def test_grouped_alternatives_match_the_same_names():
    pattern = "ads?|a?b|^sr|nav|note|tool ?tip|(?:old|was(?: at)?|ex)price|hover(?:card|box)|x"
    names = "ad b sr usr na nav note tooltip wasprice price hover hoverbox x y".split()  # noqa: SIM905
    matched = [name for name in names if re.search(by_first_letter(pattern), name)]
    assert matched == ["ad", "b", "sr", "nav", "note", "tooltip", "wasprice", "hoverbox", "x"]
