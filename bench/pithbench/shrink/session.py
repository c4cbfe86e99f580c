"""One shrink from start to end: find the condition, search on warm workers, check the result."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from pithbench.errors import InputError
from pithbench.shrink.condition import Extract, about_text, disagreement, takes_anything
from pithbench.shrink.search import Search
from pithbench_adapters import Extractor, Limits, Worker, parse_spec, prepare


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


def shrink(
    html: str,
    specs: Sequence[str],
    *,
    leaks: str | None = None,
    loses: str | None = None,
    url: str | None = None,
    budget_s: float = 60.0,
    timeout_s: float = Limits.timeout_s,
    notify: Callable[[str], None] = lambda message: None,
) -> Shrunk:
    """Give a text that is leaked or lost, or two extractors that disagree, or both."""
    _check_request(specs, leaks, loses)
    extractors = [prepare(spec, notify) for spec in specs]
    limits = Limits(timeout_s=timeout_s)
    text = loses if leaks is None else leaks
    trials = 0
    with _running(extractors, url, limits, hash_seed=0) as extract:
        started = time.monotonic()
        if text is None:
            condition = disagreement(html, specs, extract(html))
        else:
            condition = about_text(html, specs, extract(html), text, leaks=leaks is not None)
        notify(f"Shrinking for up to {budget_s:g} s, while {condition.description}")
        uses_decoy = condition.is_uncontested and not takes_anything(html, extract)

        def test(candidate: str) -> bool:
            nonlocal trials
            if not condition.is_possible(candidate):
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
    return Shrunk(search.html, condition.description, trials, seconds, finished, confirmed)


def _check_request(specs: Sequence[str], leaks: str | None, loses: str | None) -> None:
    if leaks is not None and loses is not None:
        raise InputError("give --leaks or --loses, not both")
    if len(specs) not in (1, 2):
        raise InputError(f"shrink takes one or two extractors, not {len(specs)}: use -e SPEC")
    if len(specs) == 1 and leaks is None and loses is None:
        raise InputError("say what to keep: add --leaks TEXT, --loses TEXT or a second -e SPEC")
    if any(parse_spec(spec).kind == "saved" for spec in specs):
        raise InputError("saved predictions do not change with the page: name a live extractor")


@contextmanager
def _running(
    extractors: Sequence[Extractor], url: str | None, limits: Limits, hash_seed: int
) -> Iterator[Extract]:
    with ExitStack() as stack:
        workers = [stack.enter_context(Worker(each, limits, hash_seed)) for each in extractors]
        yield lambda html: [worker.extract(html, url) for worker in workers]
