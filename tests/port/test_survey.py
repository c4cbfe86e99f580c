"""The pass before parsing misses nothing that the limits and the edits depend on."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pithbench_readability import parse
from pithbench_readability.dom.survey import MAX_TAGS, SourceEdit, Survey
from pithbench_readability.repairs import hooks_for
from tests.port.pages import STORY

PIECES = [
    "<", ">", "/>", '"', "'", " ", "=", "x", "<b ", "<p>", "</p>", "<script", "<IFRAME", "<Video",
    "<template", " shadowrootmode=open", "</template>", " title='a>b'", "<div/>", "é",
]  # fmt: skip


@pytest.mark.parametrize(
    ("html", "unclosed"),
    [
        ("<b>x</b><I class=icon><svg><use href='#a'/></svg></i><button><body>", {}),
        ("<b>x<B\tid=1>y<b>z", {"b": 2, "B\tid=1": 1}),
        ("<em><table></em>", {"em": 1}),
        ("<em><!-- </em> -->", {"em": 1}),
        ('<em><span title="</em>">', {"em": 1}),
        ("<s <s <s >x</s>", {"s <s <s ": 1}),
    ],
)
def test_formatting_counts_as_open_unless_it_is_surely_closed(html, unclosed):
    assert Survey(html).unclosed == unclosed


def test_a_tag_is_seen_after_a_comparison_in_a_script():
    edit = SourceEdit(["iframe"], "/>", str.upper)
    survey = Survey('<script>a<b ="</script><TEMPLATE><IFRAME/>.', (edit,))
    assert (survey.tags, survey.end_tags, survey.templates, survey.needed) == (5, 1, 1, {edit})


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["", "<?xml "]))
def test_an_edit_is_skipped_only_where_it_would_change_nothing(markup, start):
    html, edits = start + markup, hooks_for(("all",)).source
    needed = Survey(html, edits).needed
    assert all(one.edit(html) == html for one in edits if one not in needed)


def test_a_page_of_very_many_tags_is_still_edited():
    html = f"<script>{'<' * MAX_TAGS}</script><iframe/>{STORY}"
    assert parse(html, repairs="all").text_content == parse(STORY, repairs="all").text_content
