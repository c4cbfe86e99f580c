import bz2
import gzip
import lzma

import pytest

from pithbench_adapters import MISSING_PREDICTION, AdapterError, Worker, prepare
from tests.adapters.pages import handshake

BARE = '{"7": {"articleBody": "Grüße"}, "8": {"articleBody": null}}'
LINES = '{"id": 7, "text": "Grüße"}\n\n{"ID": "8", "Text": ""}\n'


@pytest.mark.parametrize(
    "data",
    [
        BARE.encode(),
        f'{{"version": "1", "output": {BARE}}}'.encode(),
        '{"7": "Grüße", "8": ""}'.encode(),
        '[{"id": 7, "text": "Grüße"}, {"id": 8, "text": null}]'.encode(),
        LINES.encode(),
        LINES.replace("\n", "\r\n").encode("utf-8-sig"),
        LINES.replace("\n", "\r").encode("utf-16"),
        BARE.encode("utf-16-be"),
        gzip.compress(LINES.encode("utf-16"), mtime=0),
        bz2.compress(BARE.encode()),
        lzma.compress(BARE.encode()),
    ],
    ids="aeb wrapped wcxb list lines bom-crlf utf-16-cr utf-16-be gz bz2 xz".split(),  # noqa: SIM905
)
def test_every_form_gives_the_same_predictions(folder, data):
    (folder / "out.json").write_bytes(data)
    with Worker(prepare("saved:out.json")) as worker:
        found, empty, missing = (worker.extract("", page_id=each) for each in "789")
    assert (found.text, found.cpu_ms, empty.status) == ("Grüße", None, "empty")
    assert missing.status == "error"
    assert missing.error.startswith(MISSING_PREDICTION)


def test_the_handshake_has_the_version_and_follows_the_file(folder):
    file = folder / "out.json"
    file.write_text('{"version": "4.2", "output": {"a": "one"}}')
    before = handshake(f"saved:{file}")
    assert (before.name, before.version, before.timed) == ("saved:out.json", "4.2", False)
    file.write_text('{"version": "4.2", "output": {"a": "two"}}')
    assert handshake(f"saved:{file}").source_digest != before.source_digest


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "cannot read the file"),
        (gzip.compress(BARE.encode(), mtime=0)[:-12], "cannot read the file"),
        (b"\n", "holds no predictions"),
        (b'{"id": 1, "text": ""}\n{"id": 2, "te', "line 2 is not JSON"),
        (b'{"id": 1, "text": ""}\n\n{"id": "1", "text": ""}', "line 3 repeats the id '1'"),
        (b'{"a": "", "a": ""}', "'a' is there twice"),
        (b'{"id": 1, "text": ""}\n{"text": ""}', "line 2 has a prediction without an id"),
        (b'{"a": {"body": "words"}}', "for 'a' has no text"),
        (LINES.encode("cp1252"), "line 1 is not UTF-8.*save the file as UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(folder, data, message):
    if data:
        (folder / "out.json").write_bytes(data)
    with pytest.raises(AdapterError, match=message):
        handshake("saved:out.json")
