"""One shrink from start to end: find the condition, search on warm workers, check the result."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from pithbench.errors import InputError
from pithbench.markup.document import parse_page
from pithbench.shrink.condition import Condition, Extract, about_text, disagreement, takes_anything
from pithbench.shrink.search import Search
from pithbench.shrink.worst import Fault, can_judge, missed_article, worst_fault
from pithbench.workers.processes import Confined, OverLimit
from pithbench_adapters import Extractor, Limits, Reply, Worker, parse_spec, prepare
from pithbench_corpora import Gold


@dataclass(frozen=True)
class Shrunk:
    html: str
    #: What the page still shows, in words.
    shows: str
    #: Pages that the extractors were run on.
    trials: int
    seconds: float
    #: False where the time ran out first.
    finished: bool
    #: Whether fresh workers show it too. An extractor with memory or chance in it may not.
    confirmed: bool
    #: The leak or loss that was kept, where it is known which side is right.
    fault: Fault | None = None
    #: The letters of the passages that were kept as the page's article.
    article: tuple[str, ...] = ()

    @property
    def data(self) -> bytes:
        """A byte order mark outranks whatever encoding the page declares, or no longer does."""
        return self.html.encode("ascii" if self.html.isascii() else "utf-8-sig")


def shrink(
    html: str,
    specs: Sequence[str],
    *,
    leaks: str | None = None,
    loses: str | None = None,
    url: str | None = None,
    gold: Gold = Gold(),  # noqa: B008 (it is frozen)
    budget_s: float = 60.0,
    timeout_s: float = Limits.timeout_s,
    notify: Callable[[str], None] = lambda message: None,
) -> Shrunk:
    """Give a text that is leaked or lost, or two extractors that disagree, or both.

    With `gold` and no text, the worst leak or loss is kept.
    """
    _check_request(specs, leaks, loses, can_judge(gold))
    extractors = [prepare(spec, notify) for spec in specs]
    limits = Limits(timeout_s=timeout_s)
    text = loses if leaks is None else leaks
    trials = 0
    with Confined() as parser, _running(extractors, url, limits, hash_seed=0) as extract:
        started = time.monotonic()
        quoted = None if text is None else Fault(text, leaks is not None)
        found = parser.call(partial(_study, specs, extract(html), quoted, gold), html)
        if isinstance(found, OverLimit):
            raise InputError(
                f"the page cannot be parsed: {found.reason}; cut it down by hand first"
            )
        fault, condition = found
        is_possible = condition.is_possible
        notify(f"Shrinking for up to {budget_s:g} s, while {condition.description}")
        uses_decoy = condition.is_uncontested and not takes_anything(html, extract)

        def test(candidate: str) -> bool:
            nonlocal trials
            if parser.call(is_possible, candidate) is not True:
                return False
            trials += 1
            holds = condition.holds(extract(candidate))
            return holds and not (uses_decoy and takes_anything(candidate, extract))

        # Were its wrappers cut, leaked text would be just one more paragraph of the article.
        search = Search(html, test, apart=condition.text if condition.is_uncontested else None)
        finished = search.run(deadline=started + budget_s)
        seconds = time.monotonic() - started
    with _running(extractors, url, limits, hash_seed=1) as extract:
        confirmed = condition.holds(extract(search.html))
    shows, article = condition.description, condition.article + condition.missed
    return Shrunk(search.html, shows, trials, seconds, finished, confirmed, fault, article)


def _study(
    specs: Sequence[str], replies: Sequence[Reply], fault: Fault | None, gold: Gold, html: str
) -> tuple[Fault | None, Condition]:
    """What to keep: the quoted fault, else the worst by the gold, else a failure or difference."""
    parse_page(html)  # Names the cause, if the page is past a limit.
    failed = any(reply.error for reply in replies)
    if fault := fault or (None if failed else worst_fault(html, gold, replies)):
        condition = about_text(html, specs, replies, fault.text, leaks=fault.leaks)
        return fault, replace(condition, missed=missed_article(html, gold, condition.article))
    if len(specs) == 1 and not failed:
        raise InputError(
            f"by the page's gold, {specs[0]} leaks and loses nothing: there is nothing to shrink"
        )
    return None, disagreement(html, specs, replies)


def _check_request(
    specs: Sequence[str], leaks: str | None, loses: str | None, has_gold: bool
) -> None:
    if leaks is not None and loses is not None:
        raise InputError("give --leaks or --loses, not both")
    if len(specs) not in (1, 2):
        raise InputError(f"shrink takes one or two extractors, not {len(specs)}: use -e SPEC")
    if len(specs) == 1 and leaks is None and loses is None and not has_gold:
        raise InputError(
            "the page has no gold, so say what to keep: "
            "add --leaks TEXT, --loses TEXT or a second -e SPEC"
        )
    if any(parse_spec(spec).kind == "saved" for spec in specs):
        raise InputError("saved predictions do not change with the page: name a live extractor")


@contextmanager
def _running(
    extractors: Sequence[Extractor], url: str | None, limits: Limits, hash_seed: int
) -> Iterator[Extract]:
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(each, limits, hash_seed)) for each in extractors]
        yield lambda html: [worker.extract(html, url) for worker in workers]
