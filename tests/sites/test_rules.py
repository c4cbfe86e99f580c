import pickle
from functools import partial

import pytest

from pithbench.markup.document import BLOCK_TAGS
from pithbench.score import score_output
from pithbench.sites.gold import label_with_rules, with_rule_text, with_rules
from pithbench_adapters import AdapterError, Worker, prepare
from pithbench_corpora import Corpus, Gold, Page
from pithbench_rules import Rule, RulesError, content, extract, load_rules, parse_rules

PAGE = """<!doctype html><title>Tides</title><nav><a href="/">Home of the almanac</a></nav>
<main><h2>Spring tides<a class="sign" href="#spring">¶</a></h2>
<p>They come <b>twice</b> a month,<br>as <a href="moon.html">the moon</a> decides.</p>
<div class="ad"><p>Buy our waterproof boots today</p></div><script>var hidden = 1</script>
<pre>def tide():
    return 2</pre><ul><li>High water at noon</li><li>Low water at six</li></ul></main>
<footer><p>Printed by the harbour office</p></footer>"""
TEXT = (
    "Spring tides\n\nThey come twice a month,\nas the moon decides.\n\n"
    "def tide():\n    return 2\n\nHigh water at noon\n\nLow water at six"
)
RULES = 'version = 1\n\n["docs.example.org"]\nkeep = ["main"]\ndrop = [".sign", "div.ad"]\n'
URL = "https://docs.example.org/sea/tides.html"


def text_by(rules, html=PAGE, url=URL):
    found = extract(parse_rules(rules), html, url)
    return found and found.text


def test_a_rule_gives_the_text_that_it_keeps_and_does_not_drop():
    assert text_by(RULES) == TEXT


def test_rules_and_the_scorer_cut_blocks_at_the_same_tags():
    assert content.BLOCK_TAGS == BLOCK_TAGS


@pytest.mark.parametrize(
    ("rule", "html", "text"),
    [
        ('keep = ["p", "div", "h1"]', "<h1>a</h1><div><p>b</p></div><p>c", "a\n\nb\n\nc"),
        ('keep = ["p"]\ndrop = ["footer"]', "<p>a</p><footer><p>b", "a"),
        ('keep = ["td"]\ndrop = ["div"]', "<table><td>a<div>b</div>c", "a\n\nc"),
        ('keep = ["html"]', "<title>a</title>b", "b"),
        ('keep = ["main"]', "<p>a", None),
        ('keep = ["main"]', "<main> … <script>a</script></main>", None),
        ('keep = ["main"]\ndrop = ["main"]', "<main>a", None),
        ('keep = ["p"]\nwhen = "nav"', "<p>a", None),
        ('keep = ["main"]', "<main>" + "<div>" * 3000 + "a", "a"),
    ],
    ids=range(9),
)
def test_what_selectors_select(rule, html, text):
    assert text_by(f'["docs.example.org"]\n{rule}', html) == text


def test_templates_are_told_apart_by_path_and_then_by_what_matches():
    rules = """[["example.org"]]\nkeep = "article"\n[["example.org"]]\nkeep = "main"
    ["example.org/Blog/"]\nkeep = "aside" """
    both = "<main>main<article>article</article></main><aside>aside</aside>"

    assert text_by(rules, both, "http://example.org/a") == "article"
    assert text_by(rules, both, "http://example.org/Blog/a") == "aside"
    assert text_by(rules, "<main>main", "http://example.org/Blog/a") == "main"


@pytest.mark.parametrize(
    ("key", "url", "applies"),
    [
        ('"WWW.Example.ORG"', "https://example.org:8080/", True),
        ("example.org", "HTTP://WWW.EXAMPLE.ORG./", True),
        ('"https://example.org/"', "example.org", True),
        ('"bücher.example"', "https://xn--bcher-kva.example/", True),
        ('"example.org"', "https://docs.example.org/", False),
        ('"*.example.org"', "https://docs.example.org/", True),
        ('"*.example.org"', "https://badexample.org/", False),
        ('"example.org"', None, False),
        ('"no-address"', None, True),
        ('"no-address"', "file:///pages/a.html", True),
        ('"no-address"', URL, False),
        ('"*"', None, True),
    ],
)
def test_which_pages_a_host_stands_for(key, url, applies):
    assert bool(text_by(f'[{key}]\nkeep = ["main"]', url=url)) == applies


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_file_is_read_as_it_was_saved_and_typed(tmp_path, encoding, end):
    typed = (
        'Version = "1"\n[Docs.Example.org]\nKeep =\xa0" main "\nDROP = [".sign", "div.ad", ""]\n'
    )
    (path := tmp_path / "rules.toml").write_text(typed, encoding, newline=end)

    assert load_rules(path) == parse_rules(RULES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('["a.org"]\nkeep = ["div >"]', "a.org has a bad selector in keep: 'div >'"),
        ('["a.org"]\nkeep = "p"\ndrop = ["a[rel=x"]', "a.org has a bad selector in drop"),
        ('["a.org"]\nkeep = "p:not(a"', "a.org has a bad selector in keep"),
        ('["a.org"]\nkeep = "//div"', "a.org has a bad selector in keep"),
        ('["a.org"]\nkep = ["p"]', "a.org has the unknown key kep"),
        ('["a.org"]\ndrop = ["p"]', "a.org keeps nothing"),
        ('["a.org"]\nkeep = [1]', "keep of a.org is"),
        ('["a.org"]\nkeep = "p"\nconfirmed = "maybe"', "write true or false"),
        ('["a.org, b.org"]\nkeep = "p"', "is no host"),
        ('keep = ["p"]', "keep stands outside any site's table"),
        ("version = 2", "has version 2"),
        ('["a.org"]\nkeep = [main]', r"not valid TOML.*line 2"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(RulesError, match=message):
        parse_rules(text)


def ruled(*pages, rules=RULES):
    corpus = with_rules(Corpus("pages", lambda: iter(pages)), parse_rules(rules))
    return [pickle.loads(pickle.dumps(page.gold)) for page in corpus.pages()]


def test_gold_from_a_rule_has_text_markdown_blocks_and_structure():
    (gold,) = ruled(Page("a", str, URL, Gold(title="Tides")))
    labels, state = label_with_rules(gold, PAGE, URL, structure=True)

    assert (state, labels.gold.text, labels.gold.title) == ("confirmed", TEXT, "Tides")
    assert "## Spring tides\n" in labels.gold.markdown
    assert "(https://docs.example.org/sea/moon.html)" in labels.gold.markdown
    assert [block.text for block in labels.blocks if block.label == "boilerplate"] == [
        "Home of the almanac",
        "Buy our waterproof boots today",
        "Printed by the harbour office",
    ]
    assert sorted({unit.kind for unit in labels.units}) == ["code", "heading", "link", "list"]
    assert not score_output(labels, labels.gold.markdown, markdown=True).missed


def test_a_page_that_no_rule_matches_has_no_gold_and_its_own_gold_comes_first():
    pages = [Page("a", str, URL), Page("b", str), Page("c", str, URL, Gold(text=""))]
    found = [label_with_rules(gold, "<p>A new template") for gold in ruled(*pages)]

    assert [(labels.gold.text, state) for labels, state in found] == [
        (None, "unmatched"),
        (None, "none"),
        ("", None),
    ]


def test_for_training_the_rules_text_is_plain_gold():
    pages = [Page(html[:9], partial(str, html), URL) for html in (PAGE, "<p>A new template")]
    corpus = with_rule_text(Corpus("pages", lambda: iter(pages)), parse_rules(RULES))

    assert [page.gold for page in corpus.pages()] == [Gold(text=TEXT), Gold()]


def test_selectors_are_part_of_the_fingerprint_of_gold_and_confirming_is_not():
    page = Page("a", str, host="docs.example.org")
    files = (RULES, RULES + "confirmed = false", RULES.replace("main", "body"), "")
    first, unconfirmed, other, none = (ruled(page, rules=rules)[0].parts() for rules in files)

    assert first == unconfirmed != other != none == Gold().parts()
    assert Rule(("a", "b")).digest == Rule(("b", "a")).digest


@pytest.mark.parametrize("output", ["text", "markdown"])
def test_rules_are_an_extractor_that_fails_where_none_matches(tmp_path, output):
    (path := tmp_path / "rules.toml").write_text(RULES)
    with Worker(prepare(f"rules,file={path}", output=output)) as worker:
        text = worker.extract(PAGE, URL).text
        changed, other = worker.extract("<p>New", URL), worker.extract(PAGE, "http://b.org/")

    assert text == TEXT if output == "text" else text.startswith("## Spring tides\n")
    assert "boots" not in text
    assert (changed.status, changed.error) == (
        "error",
        "no rule for docs.example.org matches this page",
    )
    assert other.error == "no rule matches this page: rules.toml has none for b.org"


def test_the_extractor_names_a_bad_selector_as_it_starts(tmp_path):
    (path := tmp_path / "rules.toml").write_text(RULES.replace("main", "main >"))
    with pytest.raises(AdapterError, match=r"docs\.example\.org has a bad selector"):
        Worker(prepare(f"rules,file={path}")).close()
