from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pithbench.markup.document import parse_page
from pithbench.score import source_blocks, word_f1
from pithbench.sites.evidence import kept_blocks, read_evidence
from pithbench.sites.inference import fit, infer_rules
from pithbench.sites.writing import updated_text
from pithbench_rules import Rule, find_content, parse_rules
from tests.sites.pages import PLEA, Known, manual, news, sentences


def inferred(pages, labelled=0):
    known = [page if at < labelled else page._replace(gold=None) for at, page in enumerate(pages)]
    return infer_rules([read_evidence(*page) for page in known], ["a voter"])


def score(rules, page):
    content = find_content(rules, parse_page(page.html))
    return content and word_f1(content.text, page.gold)


def test_votes_give_a_rule_without_what_repeats_though_every_extractor_keeps_it():
    assert inferred([news(n) for n in range(8)]) == (
        Rule(("div.story",), ("p.plea",), confirmed=False, voters=("a voter",)),
    )


def test_prose_that_every_extractor_loses_is_kept_and_a_landmark_is_preferred():
    (rule,) = inferred([manual(n) for n in range(8)])

    assert (rule.keep, rule.drop[-1]) == (("div[role=main]",), "a.anchor")
    assert score([rule], manual(20)) > 0.99


def test_headings_that_every_page_has_are_kept_though_most_extractors_lose_them():
    pages = []
    for n in range(8):
        parts = {name: " ".join(sentences(f"{name} {n}", 6)) for name in ("Usage", "Options")}
        sections = (f'<h2>{name}</h2><p class="text">{text}</p>' for name, text in parts.items())
        html = (
            f'<div id="page">{"".join(sections)}</div><h2>Contact</h2><a href="/">Write to us</a>'
        )
        gold = "\n".join(line for part in parts.items() for line in part)
        pages.append(Known(html, gold, [gold, *["\n".join(parts.values())] * 3]))

    assert score(inferred(pages), pages[0]) == 1


def test_one_labelled_page_outweighs_all_votes():
    pages = [news(n) for n in range(8)]
    pages[0] = pages[0]._replace(gold="\n".join(sentences("comments 0", 4)))

    assert [(rule.keep, rule.drop) for rule in inferred(pages, 1)] == [(("div.comments",), ())]


@pytest.mark.parametrize(
    ("box", "keep"),
    [
        ('class="css-1x2y3z"', "div[id^=post-]"),
        ('class="Story_body__3xK9a"', "div[class*=Story_body__]"),
    ],
)
def test_a_generated_name_is_cut_to_its_stable_part(box, keep):
    pages = [news(n, box) for n in range(4)]
    if "Story" in box:
        pages = [page._replace(html=page.html.replace(" id=", " title=")) for page in pages]

    assert inferred(pages, labelled=3)[0].keep == (keep,)


@pytest.mark.parametrize("labelled", [0, 2])
@pytest.mark.parametrize("order", [(news, manual), (manual, news)])
def test_each_template_of_a_host_gets_its_rule(labelled, order):
    rules = inferred([template(n) for template in order for n in range(5)], labelled)

    assert len(rules) == 2
    assert min(score(rules, template(20)) for template in order) > 0.99


def test_a_rule_that_keeps_the_headline_does_not_match_a_new_template():
    pages = []
    for n, page in enumerate(map(news, range(4))):
        (title,) = sentences(f"title {n}", 1)
        html = page.html.replace("</nav>", f"</nav><h1>{title}</h1>")
        pages.append(Known(html, f"{title}\n{page.gold}"))
    rules = inferred(pages, labelled=3)

    assert score(rules, pages[3]) == 1
    assert score(rules, Known("<h1>Accept our cookies</h1>", "")) is None


def test_copies_of_a_page_are_not_taken_for_the_template():
    assert score(inferred([news(n % 3) for n in range(30)]), news(20)) == 1


def test_blocks_and_fit_for_the_labeller():
    rules, page = inferred([news(n) for n in range(4)], labelled=1), news(9)
    kept = zip(source_blocks(page.html), kept_blocks(rules, page.html), strict=True)

    assert [block.text for block, is_kept in kept if is_kept] == page.gold.split("\n")
    assert fit(rules, read_evidence(*page)) == pytest.approx(1)
    assert fit(rules, read_evidence(*page._replace(gold=PLEA))) == 0
    assert fit(rules, read_evidence("<p>Other")) is kept_blocks(rules, "<p>Other") is None


names = st.text("ab1 _-:'\"\\é٣²\n%", max_size=4).map(lambda name: name.replace('"', "&quot;"))
tags = st.sampled_from(["div", "p", "o:p", "td", "b", "svg", "x-y", "/div", "script"])
markup = st.builds('<{} class="{}" id="{}" width="{}">{}'.format, tags, names, names, names, names)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.lists(markup, max_size=5).map("".join), names), max_size=4))
def test_whatever_the_markup_the_written_rules_read_back(pages):
    known = [Known(html, gold or None, [html]) for html, gold in pages]
    rules = infer_rules([read_evidence(*page) for page in known])

    assert tuple(parse_rules(updated_text("", {"a.org": rules})).of_host("a.org")) == rules


@pytest.mark.parametrize(
    "old",
    [
        '["WWW.b.org"]\nkeep = "old"\n',
        '[["b.org"]]\nkeep = "old"\n[["b.org/blog"]]\nkeep = "old"\n',
        '[b.org]\nkeep = "old"\n[b.org.uk]\nkeep = "p"\n',
    ],
)
def test_writing_replaces_one_host_and_leaves_the_rest_as_typed(old):
    typed = "# Checked by hand\n['a.org']\nkeep = 'main'  # not the sidebar\n\n"
    new = [Rule(("article",), confirmed=False)]
    after = "\n# Checked too\n['c.org']\nkeep = 'main'\n"
    text = updated_text(typed + old + after, {"b.org": new})
    before = parse_rules(typed + old + after)

    assert text.startswith(typed)
    assert after in text
    assert updated_text(text, {"b.org": new}) == text
    assert parse_rules(text) == replace(before, hosts={**before.hosts, "b.org": new})
