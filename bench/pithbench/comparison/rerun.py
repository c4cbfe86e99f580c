"""A baseline holds no text. Its extractor, at the recorded version, can give a page's again."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from pithbench import tags
from pithbench.errors import InputError
from pithbench.report.compute.columns import Column
from pithbench.runs.store.locating import open_recorded
from pithbench.storage.files import sha256
from pithbench_adapters import SUCCESSES, Limits, Worker, needs_consent, prepare_recorded
from pithbench_corpora import Page


@dataclass(frozen=True)
class Rerun:
    """`trusted` allows more than a built-in extractor's release. `pages_of` finds the corpus."""

    pages_of: Column
    trusted: bool
    notify: Callable[[str], None]

    def outputs(self, side: Column, ids: Collection[str]) -> tuple[dict[str, str], list[str]]:
        """The texts that are the recorded ones, by their digests, and a remark on each other."""
        record, settings = side.extractor, side.run.manifest.settings
        if not self.trusted and (reasons := needs_consent(record.spec, record.handshake)):
            raise InputError(
                f"to rerun {record.spec} from {side.run.path}, {'; '.join(reasons)}; "
                "add --yes if you trust that baseline"
            )
        scores = {s["id"]: s for s in side.run.scores(side.corpus, record) if s["id"] in ids}
        texts = {page: "" for page, score in scores.items() if score["status"] not in SUCCESSES}
        pages, remarks = self._pages(scores.keys() - texts.keys()), []
        extractor = prepare_recorded(record.spec, record.handshake, self.notify, settings.output)
        with Worker(extractor, Limits(timeout_s=settings.timeout)) as worker:
            for page in pages:
                language = tags.language(page.tags)
                reply = worker.extract(page.read(), page.url, page.id, settings.extras, language)
                if sha256(reply.text).startswith(scores[page.id]["digests"][0]):
                    texts[page.id] = reply.text
                else:
                    remarks.append(
                        f"No word diff of {page.id}: {record.spec} no longer gives the output "
                        f"that {side.run.path} recorded, so its code or set-up has changed."
                    )
        return texts, remarks

    def _pages(self, ids: Collection[str]) -> list[Page]:
        run, record = self.pages_of.run, self.pages_of.corpus
        digests = {entry["id"]: entry["sha256"] for entry in run.pages(record)}
        corpus = open_recorded(run, record, notify=self.notify)
        found = [page for page in corpus.pages() if page.id in ids]
        unchanged = {page.id for page in found if sha256(page.read()) == digests[page.id]}
        if lacking := set(ids) - unchanged:
            raise InputError(
                f"page {min(lacking)} of {record.name} changed or went since the run; restore it"
            )
        return found
