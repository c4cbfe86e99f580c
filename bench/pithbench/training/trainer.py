"""From corpora to a model's file and its held-out score."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pithbench import tags
from pithbench.errors import InputError
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.store.inputs import input_paths
from pithbench.sites.gold import rules_to_learn_from, with_rule_text
from pithbench.storage.writing import require_apart, write_output
from pithbench.tables.cells import plural
from pithbench.training import held_out
from pithbench.training.examples import Example, read_examples
from pithbench.training.fit import fit
from pithbench.training.result import MIN_PAGES, NEW, HeldOut, Training, summarize
from pithbench_corpora import Corpus, Page, open_corpus
from pithbench_corpora.own.drafts import GOLD_TAG, UNEDITED
from pithbench_pith import Model, load_model
from pithbench_pith.folds import INDEX, Folds, index_text, model_name
from pithbench_pith.model_file import SHIPPED, is_model, model_text, shipped_model

MAX_PAGES = 20_000


def train(
    corpora: Sequence[str],
    out: Path,
    *,
    base: Path | None = SHIPPED,
    rules: Path | None = None,
    where: tags.Where | None = None,
    limit: int | None = None,
    folds: int = 5,
    keep_folds: Path | None = None,
    seed: int = 0,
    jobs: int = 1,
    observer: Observer = SILENT,
) -> Training:
    """Fit a model to the corpora's gold, starting from `base`, or from nothing if that is None."""
    _check(out, limit, folds, keep_folds, seed, jobs)
    inputs = [*input_paths(corpora=corpora), *filter(None, [base, rules])]
    fold_files = [INDEX, *map(model_name, range(min(folds, MAX_PAGES) + 1))]
    for path in (out, *(keep_folds / name for name in fold_files if keep_folds)):
        require_apart(path, inputs)
    start = load_model(base) if base else None
    opened = _open(corpora, observer)
    whole = _without_the_tags(opened, where, observer)
    if rules:
        site_rules = rules_to_learn_from(rules, observer.notify)
        opened = [with_rule_text(one, site_rules) for one in opened]
    pages = {
        one.name: _with_gold(one, None if one.name in whole else where, limit, observer)
        for one in opened
    }
    if sum(map(len, pages.values())) > MAX_PAGES:
        raise InputError(f"training takes at most {MAX_PAGES:,} pages; use --limit or --where")
    examples = read_examples(pages, jobs, observer, start)
    if not any(one.rows for one in examples):
        raise InputError("no page with gold has any text to learn from; check the HTML files")
    plan = held_out.split(examples, folds, seed) if folds else None
    observer.begin("fitting models", 1 + (len(plan.barred) if plan else 0))
    _write(out, fit(examples, start, seed), opened)
    observer.advance()
    if plan is None:
        return Training(out, len(examples), None, folds_wanted=bool(folds))
    fitted = held_out.fit_folds(examples, plan, start, seed, observer)
    if keep_folds:
        for number, model in enumerate(fitted.models):
            _write(keep_folds / model_name(number), model, opened)
        write_output(keep_folds / INDEX, index_text(fitted))
    rivals = {"its base": start} if start and base != SHIPPED else {}
    if start or out.resolve() != SHIPPED.resolve():
        rivals["pith"] = shipped_model()
    found = _compare(examples, plan, fitted, rivals, jobs, observer)
    return Training(out, len(examples), found, folds_wanted=True)


def _check(
    out: Path, limit: int | None, folds: int, keep_folds: Path | None, seed: int, jobs: int
) -> None:
    for name, value, least in (("limit", limit, 1), ("seed", seed, 0), ("jobs", jobs, 1)):
        if value is not None and not least <= value < 2**31:
            raise InputError(f"--{name} must be a whole number from {least} up, not {value}")
    if folds < 0 or folds == 1 or (keep_folds and not folds):
        raise InputError("--folds must be 2 or more, or, without --keep-folds, 0 for no score")
    if out.is_dir():
        raise InputError(
            f"{out} is a folder; give --out a file's name, such as {out / 'model.json'}"
        )
    if out.exists() and out.stat().st_size and not is_model(out):
        raise InputError(f"{out} exists and is no model of pith; choose another --out")
    if keep_folds and keep_folds.is_file():
        raise InputError(f"{keep_folds} is a file; give --keep-folds a folder")


def _open(names: Sequence[str], observer: Observer) -> list[Corpus]:
    corpora = [open_corpus(name, observer.notify) for name in dict.fromkeys(names)]
    if len({one.name for one in corpora}) < len(corpora):
        raise InputError("two of the corpora have the same name; rename one")
    return corpora


def _without_the_tags(
    corpora: Sequence[Corpus], where: tags.Where | None, observer: Observer
) -> list[str]:
    """The corpora that are taken whole, since only other corpora have the tags of `where`."""
    if not where or len(corpora) < 2 or "id" in map(str.casefold, where):
        return []
    names = [
        one.name
        for one in corpora
        if not any(tags.tag_value(page.tags, tag) for page in one.pages() for tag in where)
    ]
    if len(names) == len(corpora):
        return []
    for name in names:
        observer.notify(f"{name} has no tag {' or '.join(where)}, so all its pages are used.")
    return names


def _with_gold(
    corpus: Corpus, where: tags.Where | None, limit: int | None, observer: Observer
) -> list[Page]:
    wanted, skipped, pages = tags.normal_where(where), 0, []
    choice = tags.choose(wanted, (page.id for page in corpus.pages()))
    for page in (one for one in corpus.pages() if choice.holds(one.id, one.tags)):
        if not page.gold.has_text:
            skipped += 1
            continue
        pages.append(page)
        if len(pages) >= min(limit or MAX_PAGES + 1, MAX_PAGES + 1):
            break
    if not pages and not skipped and wanted:
        offered = tags.describe(page.tags for page in islice(corpus.pages(), MAX_PAGES))
        raise InputError(f"no page of {corpus.name} matches --where; {offered}")
    if not pages:
        raise InputError(
            f"{corpus.name} has no gold text to learn from; "
            "give --rules, or make some with `pithbench corpus draft` and `pithbench label`"
        )
    if skipped:
        observer.notify(f"{corpus.name}: left out {plural(skipped, 'page')} without gold text.")
    if drafts := sum(page.tags.get(GOLD_TAG) == UNEDITED for page in pages):
        observer.notify(
            f"{corpus.name}: the gold of {plural(drafts, 'page')} is an unedited draft, which "
            "teaches and rewards the extractors' own vote."
        )
    return pages


def _write(path: Path, model: Model, corpora: Sequence[Corpus]) -> None:
    added = (f"{one.name}: {one.credit}, {one.licence}" for one in corpora if one.credit)
    credits = tuple(dict.fromkeys([*model.origin.credits, *added]))
    write_output(path, model_text(replace(model, origin=replace(model.origin, credits=credits))))


def _compare(
    examples: Sequence[Example],
    plan: held_out.FoldPlan,
    fitted: Folds,
    rivals: dict[str, Model],
    jobs: int,
    observer: Observer,
) -> HeldOut:
    """On the pages that no rival was trained on, if there are enough of them; else on all."""
    seen = {name: set(model.origin.pages) for name, model in rivals.items()}
    scored = [
        at
        for at, one in enumerate(examples)
        if all(one.digest not in pages for pages in seen.values())
    ]
    if len(scored) < MIN_PAGES:
        scored = list(range(len(examples)))
    elif left_out := len(examples) - len(scored):
        observer.notify(
            f"The score leaves out {plural(left_out, 'page')} "
            f"that {' or '.join(rivals)} was trained on."
        )
    digests = {examples[at].digest for at in scored}
    saw_pages = {name for name, pages in seen.items() if not pages.isdisjoint(digests)}
    if not digests <= fitted.pages.keys():
        saw_pages.add(NEW)
    scores = held_out.page_scores(
        [examples[at].page for at in scored],
        {NEW: fitted.models, **rivals, held_out.PLUS: None},
        plan.answers[scored].tolist(),
        jobs,
        observer,
    )
    return summarize(scores, scored, plan, saw_pages)
