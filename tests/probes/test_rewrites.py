from itertools import islice

import pytest
from selectolax.lexbor import LexborHTMLParser

from pithbench.probes import rewrites
from pithbench.probes.promo import PROMO, with_promo
from pithbench.probes.robustness import REWRITES
from pithbench.score import source_blocks
from pithbench_corpora import Gold

STORY = "The mill has stood empty for sixty years."


def body(html):
    return html.partition("<body>")[2].removesuffix("</body></html>")


def words(html):
    return " ".join(block.text for block in source_blocks(html)).split()


def test_semantic_tags_become_divs_but_not_in_scripts_attributes_or_comments():
    html = '<p title="<nav>">a</p><NAV class=nav>b</NAV><script>"<nav>"</script><!-- <nav> -->'
    assert body(rewrites.semantic_tags_to_divs(html)) == body(rewrites.reparsed(html)).replace(
        '<nav class="nav">b</nav>', '<div class="nav">b</div>'
    )


def test_names_are_replaced_consistently():
    html = "<p class='ad top' id=ad data-id=ad title=' class=\"ad\"'> class=\"ad\"</p>"
    paragraph = LexborHTMLParser(rewrites.neutral_names(html)).css("p")[0]
    names = paragraph.attributes
    assert names["class"].split()[0] == names["id"] != names["class"].split()[1]
    assert names["id"][1:].isdigit()
    assert (names["data-id"], names["title"]) == ("ad", ' class="ad"')
    assert paragraph.text() == ' class="ad"'


def test_minifying_keeps_the_white_space_that_shows():
    html = (
        "<div>\n <p> a\n <b>b</b> <i>c</i>\xa0 </p><!-- x -->\n<pre>d\n  <b>e </b>\n</pre> </div>"
    )
    assert body(rewrites.minified(html)) == (
        "<div><p>a <b>b</b> <i>c</i>&nbsp;</p><pre>d\n  <b>e </b>\n</pre></div>"
    )


def test_only_optional_end_tags_are_dropped():
    html = "<ul><li>a</li> <li>b</li></ul><p>c</p><p>d</p>e<a><p>f</p></a>"
    assert body(rewrites.without_optional_end_tags(html)) == (
        "<ul><li>a <li>b</ul><p>c<p>d</p>e<a><p>f</p></a>"
    )


@pytest.mark.parametrize("gold", [Gold(STORY), Gold(with_snippets=(STORY,)), Gold()])
def test_the_promo_follows_the_article(gold):
    article = f"<article><p>{STORY}</p></article>"
    html = f"<div><div>Other words stand in this box.</div>{article}<nav>Home</nav></div>"
    assert f"{article}{PROMO}<nav>" in with_promo(html, gold)


def test_without_an_article_the_promo_ends_the_page():
    assert body(with_promo(f"<div><p>{STORY}</p></div>", Gold(""))).endswith(f"</div>{PROMO}")


@pytest.mark.parametrize("rewrite", REWRITES.values(), ids=REWRITES)
@pytest.mark.parametrize("html", ["", "<frameset></frameset>", "<div>" * 3000, "a < b <!--"])
def test_odd_pages_can_be_rewritten(rewrite, html):
    assert words(rewrite(html, Gold()).replace(PROMO, "")) == words(html)


def test_rewrites_leave_the_text_of_real_pages(aeb):
    for page in islice(aeb.pages(), 0, None, 12):
        html = page.read()
        expected = words(html)
        for name, rewrite in REWRITES.items():
            rewritten = rewrite(html, page.gold)
            assert rewritten.count(PROMO) == (name == "promo")
            assert words(rewritten.replace(PROMO, "")) == expected, (page.id, name)
