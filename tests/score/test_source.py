import pytest

from pithbench.score import source_blocks

FILLER = f"<p>{'Long prose. ' * 20}</p>"


def test_text_is_cut_at_block_elements_only():
    html = """<title>no</title><div>one <b>t</b>wo<br>three<p>four</p>five<!-- no -->
    <script>no</script><style>no</style><template>no</template><a>six<div>seven</div>eight</a></div>
    <table><tr><td>nine<td>ten</table>end"""
    assert [block.text for block in source_blocks(html)] == [
        *["one two three", "four", "five six", "seven", "eight", "nine", "ten", "end"]
    ]


@pytest.mark.parametrize(
    ("html", "place"),
    [
        ("<p>x</p>", "body"),
        ("<nav><ul><li>x</ul></nav>", "navigation"),
        ("<header><nav>x</nav></header>", "navigation"),
        ("<header><h1>x</h1></header>", "header"),
        ("<div role=contentinfo>x</div>", "footer"),
        ("<div class='col rightSidebar'><h2>x</h2></div>", "aside"),
        ("<div class=has-sidebar>x</div>", "body"),
        ("<div class=commentary>x</div>", "body"),
        ("<aside id=comments><footer>x</footer></aside>", "comments"),
        ("<select><option>x</select>", "form"),
        ("<figure><figcaption>x</figcaption></figure>", "caption"),
        ("<figure><table><td>x</table></figure>", "table"),
        ("<pre><code>x</code></pre>", "code"),
        ("<dl><dt>x</dl>", "list"),
        ("<h2 class=section-header>x</h2>", "heading"),
    ],
)
def test_place(html, place):
    assert source_blocks(html + FILLER)[0].place == place


@pytest.mark.parametrize("wrapper", ["<form>", "<table><td>", "<div class=sidebar-left>"])
def test_a_wrapper_of_the_whole_page_is_no_place(wrapper):
    assert source_blocks(wrapper + FILLER)[0].place == "body"


def test_deep_nesting():
    assert [block.text for block in source_blocks("<div><span>" * 3000 + "deep")] == ["deep"]


@pytest.mark.parametrize("html", ["", "<frameset></frameset>", "<p> </p>"])
def test_page_without_text(html):
    assert source_blocks(html) == []


def test_a_page_with_runaway_nesting_has_no_blocks():
    assert source_blocks("<div>" * 1_000_000 + "text") == []
