"""What the gate needs to know of an output where there is no gold, in a form free of page text.

A run gives profiles from its outputs. A baseline has no outputs, so it stores the profiles, in
`profiles/CORPUS.jsonl`. Baselines of formats 1 and 2 have none.
"""

import base64
import json
import zlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pithbench.errors import InputError
from pithbench.markup.markdown import parse_markdown, text_of
from pithbench.runs.store.manifest import CorpusRecord, ExtractorRecord
from pithbench.runs.store.run import Run
from pithbench.score.text import pieces, tokens
from pithbench.storage.files import Json, json_line, replacing
from pithbench.storage.integrity import checksum, content_lines
from pithbench_adapters import SUCCESSES
from pithbench_corpora import UnreadablePage

PROFILES = "profiles"
#: How many of an output's phrases a baseline samples, and how many a run does.
STORED_SAMPLE = 32
FULL_SAMPLE = 128

# Stored samples rest on these, so they are fixed.
_PHRASE_WEIGHTS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F], np.uint32)
_HASH = np.dtype("<u4")
_SELECTORS = {
    "code": "pre",
    "table": "table",
    "heading": "h1, h2, h3, h4, h5, h6",
    "list": "ul, ol, dl",
    "link": "a[href]",
    "formula": "span.math",
}


@dataclass(frozen=True)
class Profile:
    """`sample` holds the lowest hashes of the output's phrases of four words, in order.

    Those are a random sample that two outputs draw alike. It holds every hash up to `ceiling`.
    `units` counts the structure of Markdown by kind.
    """

    sample: NDArray[np.uint32]
    ceiling: int
    units: Mapping[str, int]


def has_profiles(run: Run, corpus: CorpusRecord) -> bool:
    return run.has_outputs or _name(corpus) in run.manifest.checksums


def output_profiles(
    run: Run, corpus: CorpusRecord, extractor: ExtractorRecord, ids: Collection[str], size: int
) -> dict[str, Profile]:
    """The profiles of some pages, with samples of at most `size`."""
    if not ids:
        return {}
    if run.has_outputs:
        replies = (reply for reply in run.outputs(corpus, extractor) if reply["id"] in ids)
        return {reply["id"]: _profile(reply, extractor, size) for reply in replies}
    at = run.manifest.extractors.index(extractor)
    records = (record for record in _stored(run, corpus) if record["id"] in ids)
    return {record["id"]: _decoded(record["outputs"][at]) for record in records}


def write_profiles(run: Run, folder: Path) -> dict[str, str]:
    """Write them for a baseline in `folder`. Gives each file's checksum, for its manifest."""
    checksums = {}
    for corpus in run.manifest.corpora:
        if has_profiles(run, corpus):
            with replacing(folder / _name(corpus)) as stream:
                stream.writelines(map(json_line, _records(run, corpus)))
            checksums[_name(corpus)] = checksum(content_lines(folder / _name(corpus)))
    return checksums


def _name(corpus: CorpusRecord) -> str:
    return f"{PROFILES}/{corpus.slug}.jsonl"


def _records(run: Run, corpus: CorpusRecord) -> Iterator[Json]:
    if not run.has_outputs:
        yield from _stored(run, corpus)
        return
    extractors = run.manifest.extractors
    for replies in zip(*(run.outputs(corpus, each) for each in extractors), strict=True):
        pairs = zip(replies, extractors, strict=True)
        outputs = [_encoded(_profile(reply, each, STORED_SAMPLE)) for reply, each in pairs]
        yield {"id": replies[0]["id"], "outputs": outputs}


def _stored(run: Run, corpus: CorpusRecord) -> Iterator[Json]:
    path, expected = run.path / _name(corpus), run.manifest.checksums.get(_name(corpus))
    if expected is None:
        return iter(())
    if checksum(content_lines(path)) != expected:
        raise InputError(
            f"{path} is missing or damaged; restore it, or save the baseline again from its run"
        )
    return map(json.loads, content_lines(path))


def _profile(reply: Json, extractor: ExtractorRecord, size: int) -> Profile:
    text, units = reply["text"] if reply["status"] in SUCCESSES else "", {}
    if extractor.handshake.output == "markdown":
        try:
            tree = parse_markdown(text)
        except UnreadablePage:  # Scoring counts it as empty, too.
            tree = parse_markdown("")
        text = text_of(tree)
        units = {kind: n for kind, css in _SELECTORS.items() if (n := len(tree.css(css)))}
    return _sampled(_phrase_hashes(text)[:size].copy(), size, units)


def _phrase_hashes(text: str) -> NDArray[np.uint32]:
    words = (word for piece in pieces(text) for word in tokens(piece))
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint32)
    if not len(hashes):
        return hashes
    phrases: NDArray[np.uint32] = np.unique(np.convolve(hashes, _PHRASE_WEIGHTS, "valid"))
    return phrases


def _sampled(sample: NDArray[np.uint32], size: int, units: Mapping[str, int]) -> Profile:
    ceiling = sample[-1] if len(sample) == size else np.iinfo(np.uint32).max
    return Profile(sample, int(ceiling), units)


def _encoded(profile: Profile) -> Json:
    record = {"sample": base64.b64encode(profile.sample.astype(_HASH).tobytes()).decode()}
    return record | ({"units": profile.units} if profile.units else {})


def _decoded(record: Json) -> Profile:
    sample = np.frombuffer(base64.b64decode(record["sample"]), _HASH)
    return _sampled(sample, STORED_SAMPLE, record.get("units", {}))
