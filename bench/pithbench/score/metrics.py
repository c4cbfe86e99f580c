"""Every metric, declared once. docs/metrics.md has the definitions."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from pithbench.errors import InputError
from pithbench.score import aggregates as sums
from pithbench.score import metadata
from pithbench.score.aggregates import page_f1, pick
from pithbench.score.metric import FURTHER, Metric, Topic, on_texts
from pithbench.score.sequence import edit_counts, rouge_lsum_counts
from pithbench.score.tokenizer import Tokenizer, load_tokenizer

CHUNK_WORDS = 200

BLOCKS = Topic("block-leak", "block-leak")
FIELDS = Topic("metadata", "metadata", "A dash: the extractor gave no metadata.")
_BY_KIND = "Each is a mean over the pages that have that kind."
_TECHNICAL = Topic("structure-kinds", "code, tables and formulas kept", _BY_KIND)
_PROSE = Topic("structure-kinds", "headings, lists and links kept", _BY_KIND)
TOKENS = Topic("tokens", "tokens a page")
_RETRIEVAL = Topic("retrieval", "retrieval")

_TEXT = "getting the right text"
_WORDS = "tok:nfkc-casefold"
_GRAMS = f"{_WORDS}|gram:20"

_word = partial(Metric, family="word", settings=_WORDS, topic=None)
_shingle = partial(Metric, family="shingle", settings="tok:word-chars|n:4", topic=None)
_snippet = partial(Metric, family="snippet", settings="match:collapsed-whitespace", topic=None)
_block = partial(Metric, settings=_GRAMS, is_count=True, higher_is_better=False, topic=BLOCKS)
_unit = partial(
    Metric,
    settings=f"markdown:gfm+math|{_WORDS}",
    terms=sums.page_share,
    needs="markdown",
    gated=True,
)
_field = partial(Metric, settings=_WORDS, optional=True, gated=True, is_count=True, topic=FIELDS)
# The settings of these come from each run: its tokenizer, or its queries and their options.
_token = partial(
    Metric, settings="", needs="tokenizer", optional=True, higher_is_better=False, topic=TOKENS
)
_query = partial(Metric, settings="", needs="queries", topic=_RETRIEVAL)

_DECLARED = [
    _word(
        "word-f1",
        "How well the output's words match the article's: 1 is all of them and no others.",
        terms=page_f1,
        ranks=_TEXT,
        version=2,
    ),
    _word(
        "word-precision",
        "The share of the output's words that belong to the article.",
        terms=sums.page_precision,
        version=2,
    ),
    _word(
        "word-recall",
        "The share of the article's words that the output has.",
        terms=sums.page_recall,
    ),
    _shingle(
        "shingle-f1",
        "How well runs of four words match the article's, as the aeb corpus scores it.",
        terms=sums.both_means,
        value=sums.f1_of_means,
    ),
    _shingle(
        "shingle-precision",
        "The share of the output's runs of four words that the article has.",
        terms=sums.precision_if_output,
    ),
    _shingle(
        "shingle-recall",
        "The share of the article's runs of four words that the output has.",
        terms=sums.recall_if_gold,
    ),
    Metric(
        "wcxb-f1",
        "How well the output's words match the article's, as the wcxb corpus scores it.",
        "wcxb",
        "tok:word-chars-lower",
        page_f1,
        topic=None,
    ),
    _snippet(
        "snippet-f1",
        "How well the output has the wanted phrases and lacks the unwanted ones.",
        terms=sums.pooled_f1,
        topic=FURTHER,
        ranks=_TEXT,
    ),
    _snippet(
        "snippet-precision",
        "Of the marked phrases in the output, the share that are wanted.",
        terms=pick(0, 1),
    ),
    _snippet(
        "snippet-recall", "The share of the wanted phrases that the output has.", terms=pick(0, 2)
    ),
    _block(
        "block-recall",
        "The share of the article's paragraphs and other blocks that were kept.",
        "block",
        terms=pick(0, 1),
        higher_is_better=True,
    ),
    _block(
        "block-leak",
        "The share of menus, footers and other boilerplate blocks that got through.",
        "block",
        terms=pick(2, 3),
        version=2,
    ),
    _block(
        "chunk-leak",
        f"The share of the output's {CHUNK_WORDS}-word chunks that hold some boilerplate.",
        "chunk",
        settings=f"{_GRAMS}|chunk:{CHUNK_WORDS}",
        version=2,
    ),
    _block(
        "unjudged-words",
        "The share of the page's words that are not clearly article or boilerplate.",
        "unjudged",
        topic=None,
    ),
    _unit(
        "structure-f1",
        "How well code, tables, headings, lists and formulas match, with none added.",
        "structure",
        topic=None,
        ranks="keeping structure",
        version=2,
    ),
    *(
        _unit(f"{kind}-recall", f"The share of {kept}.", kind, topic=topic)
        for kind, topic, kept in [
            ("code", _TECHNICAL, "code blocks that came out as code, lines and indentation intact"),
            ("table", _TECHNICAL, "table rows that came out as rows with the same cells"),
            ("heading", _PROSE, "headings that came out as headings"),
            ("list", _PROSE, "list items that came out as items at the same depth"),
            ("link", _PROSE, "links that kept their words and target"),
            ("formula", _TECHNICAL, "formulas whose TeX came out exactly once"),
        ]
    ),
    Metric(
        "markdown-snippet-f1",
        "How well the Markdown has the wanted markup and lacks the unwanted.",
        "markdown-snippet",
        "match:exact",
        sums.pooled_f1,
        needs="markdown",
    ),
    _unit(
        "table-teds",
        "How close tables come to the gold's in shape and content: 1 is the same.",
        "teds",
        optional=True,
        topic=_TECHNICAL,
    ),
    _token(
        "tokens",
        "The mean number of tokens that a language model would read for a page.",
        "tokens",
        terms=lambda counts: (counts[0], 1),
        digits=0,
    ),
    _token(
        "boilerplate-tokens",
        "The share of the output's tokens that are spent on boilerplate.",
        "boilerplate-tokens",
    ),
    Metric(
        "rouge-lsum",
        "How well the output's lines match the article's, word order included.",
        "rouge",
        f"{_WORDS}|split:newline",
        page_f1,
        count=on_texts(rouge_lsum_counts),
        optional=True,
    ),
    Metric(
        "edit-similarity",
        "1 less the share of words to edit to turn the output into the article.",
        "edit",
        _WORDS,
        sums.edit_similarity,
        count=on_texts(edit_counts),
        optional=True,
    ),
    _field(
        "title-accuracy",
        "The share of pages whose title was right.",
        "title",
        count=metadata.title_counts,
        needs="title",
    ),
    _field(
        "author-accuracy",
        "The share of pages whose author was right.",
        "author",
        count=metadata.author_counts,
        needs="author",
    ),
    _field(
        "date-accuracy",
        "The share of pages whose day of publication was right.",
        "date",
        settings="match:day",
        count=metadata.date_counts,
        needs="date",
    ),
    _query(
        "answer-recall",
        "The share of queries whose answer a search of the outputs retrieves.",
        "answer",
        terms=pick(0, 1),
        is_count=True,
        gated=True,
        ranks="letting a search find the answers",
    ),
    _query(
        "retrieved-leak",
        "The share of the words that a search retrieves that are boilerplate.",
        "retrieved",
        higher_is_better=False,
        gated=True,
    ),
]
METRICS = {metric.name: metric for metric in _DECLARED}


def of_topic(topic: Topic | None) -> list[str]:
    return [name for name, metric in METRICS.items() if metric.topic == topic]


def precision_and_recall(name: str) -> list[str]:
    """The two metrics that an F1 balances, where both exist."""
    parts = [name.removesuffix("f1") + end for end in ("precision", "recall")]
    return parts if all(part in METRICS for part in parts) else []


def signatures(
    optional: Collection[str],
    markdown: bool = False,
    tokenizer: Tokenizer | None = None,
    retrieval: str | None = None,
) -> dict[str, str]:
    """The metrics of a run that asks for `optional`. Those of tokens come as a pair.

    `retrieval` is for a run with queries: the settings that its signatures are to carry.
    """
    if unknown := sorted(set(optional) - set(METRICS)):
        offered = ", ".join(name for name, metric in METRICS.items() if metric.optional)
        raise InputError(f"there is no metric {unknown[0]}; those on request are {offered}")
    asked = {METRICS[name].needs: name for name in optional}
    if not markdown and "markdown" in asked:
        raise InputError(f"{asked['markdown']} is a metric of Markdown; run with --output markdown")
    if not retrieval and "queries" in asked:
        raise InputError(f"{asked['queries']} is a metric of retrieval; run with --queries FILE")
    tokens = (tokenizer or load_tokenizer()).signature if "tokenizer" in asked else None
    chosen = {}
    for name, metric in METRICS.items():
        if metric.needs in ("tokenizer", "queries"):
            if settings := tokens if metric.needs == "tokenizer" else retrieval:
                chosen[name] = replace(metric, settings=settings).signature
        elif (markdown or not metric.of_markdown) and (name in optional or not metric.optional):
            chosen[name] = metric.signature
    return chosen
