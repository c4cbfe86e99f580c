"""Turn a folder of cases into pytest tests, one for each page."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import pytest

from pithbench.comparison.diff import word_diff
from pithbench.errors import InputError
from pithbench.score import KINDS, label_page, rendered_text, score_output, word_f1
from pithbench.score.overlap import markdown_snippet_counts, snippet_counts
from pithbench_corpora import Gold, Page, open_corpus

_DIFF_LINES = 60


def page_tests(
    cases: str | Path,
    extract: Callable[[str], str | None],
    *,
    markdown: bool = False,
    min_word_f1: float = 0.95,
    known_failures: Collection[str] = (),
) -> Callable[[Page], None]:
    """A test that `extract` gets each page of a corpus right. Give it a name that starts `test_`.

    `extract` takes HTML, and runs in pytest's own process, so a debugger can follow it. The pages
    named in `known_failures` are expected to fail, and fail the suite once they pass.
    """
    pages = list(open_corpus(cases).pages())
    if unknown := set(known_failures) - {page.id for page in pages}:
        raise InputError(f"{cases} has no page {min(unknown)}; take it out of known_failures")
    known = pytest.mark.xfail(reason="a known failure", strict=True)
    each = [pytest.param(p, id=p.id, marks=[known] * (p.id in known_failures)) for p in pages]

    @pytest.mark.parametrize("page", each)
    def test_page(page: Page) -> None:
        html = page.read()
        if faults := list(_faults(page, html, extract(html) or "", markdown, min_word_f1)):
            pytest.fail("\n".join(faults), pytrace=False)

    return test_page


def _faults(page: Page, html: str, raw: str, markdown: bool, min_word_f1: float) -> Iterator[str]:
    """A case with snippets is about those alone. Any other must match its gold text."""
    labels = label_page(page.gold, html, page.url, structure=markdown)
    gold, text = labels.gold, rendered_text(raw) if markdown else raw
    snippets = [*gold.with_snippets, *gold.without_snippets]
    exact = [*gold.markdown_with, *gold.markdown_without]
    kind = page.tags.get("fault")
    if gold.text is None and not snippets and not exact:
        yield "The page has no gold, so there is nothing to check: give it a text or snippets."
    if not markdown and (kind in KINDS or (exact and not snippets and gold.text is None)):
        yield "The case is about Markdown: pass markdown=True."
    faults = list(_snippet_faults(gold, text, raw if markdown else None))
    is_whole = gold.text is not None and not snippets
    if is_whole and (score := word_f1(gold.text or "", text)) < min_word_f1:
        faults.append(f"word-f1 is {score:.3f}, under {min_word_f1}.")
    if markdown:
        asked = {kind} if snippets else set(KINDS) - {"link"}
        missed = score_output(labels, raw, markdown=True).missed
        units = ((labels.units[at], fate) for at, fate in missed.items())
        faults += [f"A {u.kind} is {fate}: {u.text[:70]!r}" for u, fate in units if u.kind in asked]
    yield from faults
    if faults and gold.text is not None and gold.text.split() != text.split():
        yield "The output against the gold (- lost, + leaked):"
        yield word_diff(gold.text, text, _DIFF_LINES, hint="")
    elif faults:
        yield f"The output:\n{raw[:2000] or '(empty)'}"


def _snippet_faults(gold: Gold, text: str, markdown: str | None) -> Iterator[str]:
    """Each snippet is looked for as scoring does."""

    def has(snippet: str) -> bool:
        return bool(snippet_counts(Gold(with_snippets=(snippet,)), text, markdown or "")[0])

    def writes(snippet: str) -> bool:
        return bool(markdown_snippet_counts(Gold(markdown_with=(snippet,)), markdown or "")[0])

    yield from (f"Lost: {snippet!r}" for snippet in gold.with_snippets if not has(snippet))
    yield from (f"Leaked: {snippet!r}" for snippet in gold.without_snippets if has(snippet))
    if markdown is not None:
        yield from (f"Not in the Markdown: {s!r}" for s in gold.markdown_with if not writes(s))
        yield from (f"In the Markdown: {s!r}" for s in gold.markdown_without if writes(s))
