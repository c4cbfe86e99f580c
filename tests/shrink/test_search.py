import math

from hypothesis import given
from hypothesis import strategies as st

from pithbench.markup.spans import parse
from pithbench.shrink.search import Reduction

FRAGMENTS = ["<p>", "</p>", "<div a='>'>", "</div>", "<script>", "</script>", "<!--", "-->", "<br>"]
SOUP = st.lists(st.sampled_from([*FRAGMENTS, "<", '<a b="', "word ", "\n ", "<li>"])).map("".join)


def shrunk(html, test, **options):
    search = Reduction(html, test, **options)
    assert search.run(deadline=math.inf)
    return search.html


def test_the_tree_follows_raw_text_quotes_and_implied_end_tags():
    html = "<ul><li a='>'>x<LI>y</ul><script>'<p>'</script></b>"
    assert [(node.depth, html[node.start : node.end]) for node in parse(html)] == [
        (0, "<ul><li a='>'>x<LI>y</ul>"),
        (1, "<li a='>'>x"),
        (2, "x"),
        (1, "<LI>y"),
        (2, "y"),
        (0, "<script>'<p>'</script>"),
        (0, "</b>"),
    ]


@given(SOUP)
def test_the_top_nodes_are_the_whole_source(html):
    assert "".join(html[node.start : node.end] for node in parse(html) if not node.depth) == html


@given(SOUP, SOUP)
def test_whatever_the_markup_the_result_passes_the_test(before, after):
    assert "needle" in shrunk(f"{before} needle {after}", lambda html: "needle" in html)


def test_subtrees_wrappers_attributes_and_phrases_all_go():
    html = "<div><nav>no</nav><section id=a class=b title=c>One. Needle. Two.</section></div>"
    result = shrunk(html, lambda html: "Needle" in html and "class=b" in html)
    assert result == "<section class=b>Needle. </section>"


def test_broken_markup_is_not_mended():
    result = shrunk("<P>one</P><b><i>two</b></i>", lambda html: "<i>two</b></i>" in html)
    assert result == "<b><i>two</b></i>"


def test_what_sets_a_text_apart_is_kept():
    html = "<div><main><b>A long story</b></main><aside class=ad lang=en>Buy</aside></div>"
    result = shrunk(html, lambda html: "A long story" in html and "Buy" in html, apart="buy")
    assert result == "<main>A long story</main><aside class=ad>Buy</aside>"


def test_trials_grow_with_the_logarithm_of_the_page():
    trials = []
    html = "".join(f"<p>{number}</p>" for number in range(4096))
    assert shrunk(html, lambda html: trials.append(1) or ">1234<" in html) == "<p>1234</p>"
    assert len(trials) < 40
