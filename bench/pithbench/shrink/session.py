"""One shrink from start to end: find the condition, search on warm workers, check the result."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from pithbench.errors import InputError
from pithbench.score import rendered_text
from pithbench.shrink.cause import port_rules, same_fates, same_mends
from pithbench.shrink.condition import Extract, Extraction, takes_anything
from pithbench.shrink.search import Reduction
from pithbench.shrink.study import study
from pithbench.shrink.worst import Fault, can_judge
from pithbench.workers.processes import Confined, OverLimit
from pithbench_adapters import Extractor, Limits, OutputFormat, Worker, parse_spec, prepare
from pithbench_corpora import Gold, UnreadablePage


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
    #: The fault that was kept, where it is known which side is right.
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
    breaks: str | None = None,
    writes: str | None = None,
    output: OutputFormat = "text",
    url: str | None = None,
    gold: Gold = Gold(),  # noqa: B008 (it is frozen)
    budget_s: float = 60.0,
    timeout_s: float = Limits.timeout_s,
    notify: Callable[[str], None] = lambda message: None,
) -> Shrunk:
    """Give a text that is leaked, lost, broken or written, or two extractors, or both.

    With no text, the worst fault is kept: by the `gold`, or in Markdown by the page's structure.
    """
    texts = {"leak": leaks, "loss": loses, "structure": breaks, "output": writes}
    quoted = [Fault(text, kind) for kind, text in texts.items() if text is not None]
    output = "markdown" if breaks is not None else output
    _check_request(specs, len(quoted), can_judge(gold) or output == "markdown")
    extractors = [prepare(spec, notify, output) for spec in specs]
    running = partial(_running, extractors, url, Limits(timeout_s=timeout_s))
    trials = 0
    with Confined() as parser:
        with running(hash_seed=0) as extract:
            started, whole = time.monotonic(), extract(html)
            asked = (next(iter(quoted), None), gold, url, output == "markdown")
            found = parser.call(partial(study, specs, whole, *asked), html)
            if isinstance(found, OverLimit):
                raise InputError(
                    f"the page cannot be parsed: {found.reason}; cut it down by hand first"
                )
            fault, condition, broken, blocks = found
            notify(f"Shrinking for up to {budget_s:g} s, while {condition.description}")
            is_leak = condition.is_uncontested and not broken
            uses_decoy = is_leak and not takes_anything(html, extract)
            keeps_fates, is_possible = same_fates(blocks, whole), condition.blocks_if_possible
            is_dropped = condition.text_stays_on_page and not all(condition.kept)
            mends = (
                same_mends(html, condition.text, condition.kept, extract) if is_dropped else None
            )

            ask_port = partial(port_rules, specs, condition.text, url)
            rules = parser.call(ask_port, html) if condition.text and not broken else []
            has_rules = isinstance(rules, list) and any(rules)

            def shows_fault(page: str, answers: list[Extraction]) -> bool:
                return condition.holds(answers) and (
                    not broken or parser.call(partial(broken.holds, answers), page) is True
                )

            def test(candidate: str) -> bool:
                nonlocal trials
                if not isinstance(left := parser.call(is_possible, candidate), list):
                    return False
                trials += 1
                answers = extract(candidate)
                return (
                    shows_fault(candidate, answers)
                    and (any(condition.failures) or keeps_fates(left, answers))
                    and not (uses_decoy and takes_anything(candidate, extract))
                    and (not mends or mends(candidate))
                    and (not has_rules or parser.call(ask_port, candidate) == rules)
                )

            # Leaked text keeps its wrappers. Without them it would be part of the article.
            search = Reduction(html, test, apart=condition.text if is_leak else None)
            finished = search.run(deadline=started + budget_s)
            seconds = time.monotonic() - started
        with running(hash_seed=1) as extract:
            confirmed = shows_fault(search.html, extract(search.html))
    shows, article = condition.description, condition.article + condition.missed
    return Shrunk(search.html, shows, trials, seconds, finished, confirmed, fault, article)


def _check_request(specs: Sequence[str], quoted: int, can_find: bool) -> None:
    if quoted > 1:
        raise InputError("give one of --leaks, --loses, --breaks and --writes, not both")
    if len(specs) not in (1, 2):
        raise InputError(f"shrink takes one or two extractors, not {len(specs)}: use -e SPEC")
    if len(specs) == 1 and not quoted and not can_find:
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
        yield lambda html: [_answer(worker, html, url) for worker in workers]


def _answer(worker: Worker, html: str, url: str | None) -> Extraction:
    reply = worker.extract(html, url)
    try:
        text = rendered_text(reply.text) if worker.handshake.output == "markdown" else reply.text
    except UnreadablePage as refusal:
        return Extraction("limit", str(refusal), "", "")
    return Extraction(reply.status, reply.error, reply.text, text)
