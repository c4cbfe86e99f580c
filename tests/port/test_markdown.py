"""Structure reaches the Markdown, in the markup that real tools write, and text stays text."""

import copy
import pickle
from dataclasses import asdict
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from selectolax.lexbor import LexborHTMLParser

from pithbench.score import METRICS, label_page, score_output
from pithbench_corpora import open_corpus
from pithbench_readability import Article, parse
from pithbench_readability.markdown.writer import to_markdown
from tests.port.pages import SENTENCE, STORY, page

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
LINES = ["def f(x):", "", "    return x"]
CODE = "\n".join(LINES)
MATHML = "<math><semantics><msup><mi>x</mi><mn>2</mn></msup>{}</semantics></math>"
ANNOTATED = MATHML.format('<annotation encoding="application/x-tex">x^2</annotation>')
MATHJAX = '<script src="/mathjax/tex-chtml.js"></script>'


def between(extra, head=""):
    """What the extra markup becomes, in the middle of a story."""
    html = page(f"<article>{STORY}{extra}{STORY}</article>", head)
    markdown = parse(html, "https://a.example/b/", repairs="all").markdown
    story = to_markdown(STORY)
    assert markdown.startswith(story)
    assert markdown.endswith(story)
    return markdown[len(story) : -len(story)].strip("\n")


def each(template, joint=""):
    return joint.join(template.format(n=n, line=line) for n, line in enumerate(LINES, 1))


LISTINGS = {
    "plain": f'<pre><code class="lang-python">{CODE}</code></pre>',
    "breaks": f'<pre class="brush: python; gutter: true">{each("{line}", "<br>")}</pre>',
    "bar-inside": "<pre><div><div><span>python</span><button>Copy code</button></div>"
    f"<div><code>{CODE}</code></div></div></pre>",
    "divs": f'<pre data-language="python">{each("<div>{line}</div>")}</pre>',
    "docusaurus": '<div class="language-python codeBlockContainer_x"><div><pre><code>'
    + each('<span class="token-line"><span>{line}</span><br></span>')
    + '</code></pre><div class="buttonGroup_x"><button>Copy</button></div></div></div>',
    "shiki": '<pre class="shiki" data-lang="python"><code>'
    + each('<span class="line">{line}</span>', "\n")
    + "</code></pre>",
    "shiki-minified": '<pre lang="python"><code>'
    + each('<span class="line">{line}</span>')
    + "</code></pre>",
    "chroma-inline": '<pre class="chroma"><code class="language-python">'
    + each('<span class="line"><span class="ln">{n}</span><span class="cl">{line}\n</span></span>')
    + "</code></pre>",
    "chroma-table": '<div class="chroma"><table class="lntable"><tr><td class="lntd"><pre><code>'
    + each('<span class="lnt">{n}\n</span>')
    + f'</code></pre><td><pre><code data-lang="python">{CODE}</code></pre></table></div>',
    "rouge": '<div class="language-python highlighter-rouge"><div class="highlight"><pre><code>'
    '<table><tr><td class="rouge-gutter gl"><pre class="lineno">1\n2\n3\n</pre>'
    f'<td class="rouge-code"><pre>{CODE}\n</pre></table></code></pre></div></div>',
    "hexo": '<figure class="highlight python"><table><tr><td class="gutter"><pre>'
    + each('<span class="line">{n}</span><br>')
    + '</pre><td class="code"><pre>'
    + each('<span class="line">{line}</span><br>')
    + "</pre></table></figure>",
    "github": f'<div class="highlight highlight-source-python"><pre>{CODE}</pre>'
    '<div><clipboard-copy value="x">Copy</clipboard-copy></div></div>',
    "gist": '<div class="gist-file"><table data-tagsearch-lang="Python">'
    + each('<tr><td class="blob-num" data-line-number="{n}"><td class="blob-code">{line}')
    + '</table><div class="gist-meta">view raw</div></div>',
    "hljs-numbers": '<pre><code class="hljs python"><table class="hljs-ln">'
    + each('<tr><td class="hljs-ln-numbers">{n}<td class="hljs-ln-code"><div>{line}</div>')
    + "</table></code></pre>",
    "syntaxhighlighter": '<div class="syntaxhighlighter python"><table><tr><td class="gutter">'
    + each('<div class="line">{n}</div>')
    + '<td class="code"><div>'
    + each('<div class="line"><code>{line}</code></div>').replace("    ", "&nbsp;" * 4)
    + "</div></table></div>",
    "prettify": f'<pre class="prettyprint lang-python"><ol>{each("<li>{line}</li>")}</ol></pre>',
    "vitepress": '<div class="language-python"><button class="copy"></button>'
    f'<span class="lang">python</span><pre><code>{CODE}</code></pre>'
    f'<div class="line-numbers-wrapper">{each("<span>{n}</span><br>")}</div></div>',
    "codemirror": '<div class="cm-editor"><div class="cm-gutters">1 2 3</div>'
    '<div class="cm-content" data-language="python">'
    + each('<div class="cm-line">{line}</div>')
    + "</div></div>",
    "medium": '<pre lang="python"><span data-selectable-paragraph>def f(x):<br><br></span>'
    "<span data-selectable-paragraph>    return x</span></pre>",
    "label": f"<div><div><b>Python</b><button>Copy code</button></div><pre>{CODE}</pre></div>",
    "no-pre": f'<div><code class="language-python" style="white-space: pre">{CODE}</code></div>',
    "button-inside": f'<pre class="language-python"><button>Copy</button><code>{CODE}</code></pre>',
}


@pytest.mark.parametrize("tool", LISTINGS)
def test_code_keeps_its_lines_and_language_and_nothing_else(tool):
    assert between(LISTINGS[tool]) == f"```python\n{CODE}\n```"


@pytest.mark.parametrize(
    "code",
    ["1\n2\n3", '<span class="mi">1</span> a\n<span class="mi">2</span> b', "<span>copy</span> a"],
)
def test_code_that_resembles_a_gutter_or_a_button_stays(code):
    plain = code.replace('<span class="mi">', "").replace("<span>", "").replace("</span>", "")
    listings = f"<pre>{code}</pre><pre>next</pre>"
    assert between(listings) == f"```\n{plain}\n```\n\n```\nnext\n```"


@pytest.mark.parametrize(
    "formula",
    [
        f'<span class="katex"><span class="katex-mathml">{ANNOTATED}</span>'
        '<span class="katex-html" aria-hidden="true">x2</span></span>',
        '<span class="MathJax_Preview">x^2</span><span class="MathJax"><nobr>x2</nobr>'
        f'{MATHML.format("")}</span><script type="math/tex">x^2</script>',
        '<mjx-container><mjx-math data-latex="x^2" aria-hidden="true"></mjx-math>'
        f"<mjx-assistive-mml>{MATHML.format('')}</mjx-assistive-mml></mjx-container>",
        f'<span class="mwe-math-element"><span style="display: none">{ANNOTATED}</span>'
        '<img class="mwe-math-fallback-image-inline" src="/m" alt="x^2"></span>',
        '<math alttext="x^2"><msup><mi>x</mi><mn>2</mn></msup></math>',
        '<span class="math-container">$x^2$</span>',
        r'<span class="math inline">\(x^2\)</span>',
        '<img class="latex" src="/latex.php" alt="x^2">',
        r"\(x^2\)",
    ],
)
def test_a_formula_comes_once_as_tex(formula):
    assert between(f"<div>So {formula} it is.</div>", MATHJAX) == "So $x^2$ it is."


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<script type="math/tex; mode=display">a\n+ b</script>', "$$a + b$$"),
        (f"<p>So {MATHML.format('')} it is.</p>", "So x<sup>2</sup> it is."),
        (r"<p>Pay $5 or $6 \(net\).</p>", r"Pay \$5 or \$6 \\(net\\)."),
        (
            '<table><caption>Fees</caption><tr><th colspan="2">A|B<tr><td rowspan="2">1'
            "<td><p>2<p>3<tr><td><code>a|b</code></table>",
            "Fees\n\n| A\\|B |  |\n| --- | --- |\n| 1 | 2 3 |\n|  | `a\\|b` |",
        ),
        (
            "<p><b>Café:</b> <i>“a”</i> <code>&lt;em>b&lt;/em></code>.</p>",
            "**Café:** *“a”* `<em>b</em>`.",
        ),
        ("<ul><li><input type=checkbox disabled checked> Oil</ul>", "- [x] Oil"),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n   - b\n4. c"),
        ("<ol reversed><li>a<li>b<li>c</ol>", "3. a\n2) b\n1. c"),
        ("<ol><li>a<li value=7>b<li>c</ol>", "1. a\n7) b\n8) c"),
        ("<ol start=12345678901><li>a</ol>", "- 12345678901\\. a"),
        ("<ol start=-1><li>a<li>b</ol>", "- \\-1\\. a\n0. b"),
        (f"<ol start={'9' * 5000}><li>a</ol>", "1. a"),
        ("<p>&lt;<span>strong</span>&gt;a &amp;<u>amp;</u>.</p>", "\\<strong>a \\&amp;."),
        (
            "<p>Was<s>£4</s>, <b>so</b><i>on</i> is<b>“it”</b>.</p>",
            "Was<s>£4</s>, **so**_on_ is“it”.",
        ),
        ('<h2><a href="#a">Gates</a><a href="#a">¶</a></h2>', "## Gates"),
        ('<img src="data:image/gif;base64,R0" data-src="/p/7">', "![](https://a.example/p/7)"),
        ('<img alt="A" data-srcset="/p/1 1x, /p/2 2x">', "![A](https://a.example/p/2)"),
        ('<p>Go <a href=" JaVa\tScript:go()">on</a>.<img src="javascript:go()"></p>', "Go on."),
        ("<pre>```\n&lt;script></pre>", "````\n```\n<script>\n````"),
        (r'<p><span class="math">\(a$ &lt;b>[c](d)\)</span>.</p>', r"$a\$ < b>[c] (d)$."),
    ],
)
def test_markup_becomes(html, markdown):
    assert between(html) == markdown


@pytest.mark.parametrize("tag", ["table", "pre", "blockquote"])
def test_a_winner_keeps_its_tag(tag):
    row, start = {
        "table": (f"<tr><td>{SENTENCE}<td>{SENTENCE}", "| The"),
        "pre": (f"<p>{SENTENCE}</p>", "```"),
        "blockquote": (f"<p>{SENTENCE}</p>", "> The"),
    }[tag]
    html = page(f"<{tag}>{row * 30}</{tag}><div>Menu</div>")
    assert parse(html, repairs="all").markdown.startswith(start)


SIGNS = [
    *"*_`~|$#>-+=![]()<&\\:1. a",
    "<script>",
    "<em>",
    "</em>",
    "```",
    "&amp;",
    "---",
    "$$",
    "[^1]:",
    "[a]: b",
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(SIGNS), max_size=7).map("".join), min_size=1, max_size=3))
def test_text_stays_text(lines):
    tokens = READER.parse(to_markdown(f"<p>{'<br>'.join(map(escape, lines))}</p>"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    assert {child.type for child in inline} <= {"text", "hardbreak"}
    assert "".join("".join(child.content for child in inline).split()) == "".join(
        "".join(lines).split()
    )


def wrapped(inner):
    tags = st.sampled_from(["b", "i", "s", "span", "code", "a href=/x", "sup", "p", "blockquote"])
    return st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag.split()[0]}>",
        tags,
        st.lists(inner, min_size=1, max_size=3),
    )


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.recursive(st.sampled_from([*SIGNS, "amp;", "em>"]).map(escape), wrapped, max_leaves=8))
def test_text_stays_text_across_elements(html):
    shown = [
        LexborHTMLParser(f"<body>{one}").text() for one in (html, READER.render(to_markdown(html)))
    ]
    assert "".join(shown[0].split()) == "".join(shown[1].split())


@pytest.mark.parametrize("case", list(open_corpus("reported-2").pages()), ids=lambda case: case.id)
def test_a_reported_page_passes(case):
    article, gold = parse(case.read(), case.url, repairs="all"), case.gold
    for output, wanted, unwanted in (
        (" ".join(article.text_content.split()), gold.with_snippets, gold.without_snippets),
        (article.markdown, gold.markdown_with, gold.markdown_without),
    ):
        assert [snippet for snippet in wanted if snippet not in output] == []
        assert [snippet for snippet in unwanted if snippet in output] == []
    assert gold.date in (None, article.published_time)


def test_markdown_is_lazy_and_no_field():
    article = parse(page(STORY + LISTINGS["plain"]), serializer=lambda node: "other")
    copies = [pickle.loads(pickle.dumps(article)), copy.deepcopy(article)]
    assert "markdown" not in vars(article)
    assert all(f"```python\n{CODE}" in one.markdown for one in (article, *copies))
    assert Article(**asdict(article)) == article
    assert "markdown" not in asdict(article)


@pytest.mark.parametrize("opening", ["<ul><li>x", "<blockquote>x", "<b>x", "<table><tr><td>x"])
def test_deep_nesting_gives_no_raw_html(opening):
    markdown = to_markdown(opening * 300)
    assert (markdown.count("x"), markdown.count("<")) == (300, 0)


def test_the_structured_corpus_keeps_its_structure():
    metric, scores = METRICS["structure-f1"], []
    for case in open_corpus("structured").pages():
        html = case.read()
        labels = label_page(case.gold, html, case.url, structure=True)
        score = score_output(labels, parse(html, case.url, repairs="all").markdown, markdown=True)
        scores.append(metric.terms(score.counts[metric.family])[0])
    assert sum(scores) / len(scores) >= 0.97


def test_a_processing_instruction_is_left_out():
    assert to_markdown("<p>One <?php echo 1 ?>two</p>") == "One two"
