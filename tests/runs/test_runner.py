import json
import shutil
from importlib.metadata import version

import pytest

import pithbench
from pithbench import InputError
from pithbench_adapters import Worker, prepare
from tests import pages
from tests.pages import spec
from tests.runs import samples


def figures(run):
    return {row["extractor"]: row for row in pithbench.summarize(run).rows}


def test_a_misbehaving_extractor_costs_only_its_pages_and_shows_in_the_tables(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages")
    bad, good = spec(pages.misbehaving), spec(pages.perfect)
    run = pithbench.run(corpus, [bad, good], out=tmp_path / "run", timeout=2, repeat=2)

    rows = figures(run)
    assert rows[bad]["failures"] == {"crash": 1, "error": 1, "timeout": 1}
    assert (rows[bad]["failed"], rows[bad]["empty"]) == (3, 1)
    assert rows[bad]["metrics"]["word-recall"]["value"] == 4 / 8
    assert rows[bad]["metrics"]["determinism"]["count"] == 7
    assert rows[good]["metrics"]["word-f1"]["value"] == 1
    assert rows[good]["metrics"]["determinism"]["count"] == 8
    text = " ".join(str(pithbench.summarize(run)).split())
    for trouble in ("error on 1 p1", "timeout on 1 p2", "crash on 1 p3", "varies on 1 p4"):
        assert trouble in text
    assert "\x1b" not in text
    assert "noise" not in text.partition("troubled pages")[0]


def test_each_repeat_has_its_own_process_seed_and_order(tmp_path, hold):
    hold.release()
    pithbench.run(pages.write_folder(tmp_path / "p"), spec(pages.held), out=tmp_path / "r", jobs=1)

    passes = {}
    for page, process, seed in hold.calls():
        passes.setdefault((process, seed), []).append(page)
    assert len({process for process, _ in passes}) == len({seed for _, seed in passes}) == 3
    assert len({tuple(order) for order in passes.values()}) == 3
    assert all(sorted(order) == list(range(8)) for order in passes.values())


def test_jobs_do_not_change_the_scores(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages", count=130)
    runs = [
        pithbench.run(corpus, spec(pages.cuts_one), out=tmp_path / f"{jobs}", jobs=jobs, repeat=1)
        for jobs in (1, 2)
    ]
    one, two = (next(run.path.glob("scores/*/*")).read_bytes() for run in runs)
    assert one == two
    assert one.count(b"\n") == 130


def test_one_repeat_claims_no_determinism(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    run = pithbench.run(corpus, spec(pages.perfect), out=tmp_path / "run", repeat=1)
    assert "determinism" not in figures(run)[spec(pages.perfect)]["metrics"]


def test_an_unreadable_page_is_recorded_and_the_run_goes_on(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    (corpus / "broken.html.gz").write_bytes(b"\x1f\x8b\x08 cut short")
    (corpus / "notes.pdf").write_bytes(b"%PDF")
    run = pithbench.run(corpus, spec(pages.perfect), out=tmp_path / "run", repeat=1)

    (row,) = figures(run).values()
    assert (row["pages"], row["failed"], row["metrics"]["word-f1"]["value"]) == (3, 1, 1)
    assert run.manifest.corpora[0].skipped == {"not an HTML file": 1}


def test_where_and_limit_choose_pages(tmp_path):
    records = [pages.record(n, tags={"type": "Forum" if n % 2 else "news"}) for n in range(8)]
    corpus = pages.write_lines(tmp_path / "pages.jsonl", records)
    options = {"extractors": spec(pages.perfect), "repeat": 1}
    run = pithbench.run(corpus, out=tmp_path / "a", where={"TYPE": "forum"}, limit=3, **options)

    assert [page["id"] for page in run.pages(run.manifest.corpora[0])] == ["p1", "p3", "p5"]
    with pytest.raises(InputError, match=r"has type=blog; use one of type=Forum\|news"):
        pithbench.run(corpus, out=tmp_path / "b", where={"type": "blog"}, **options)
    assert not (tmp_path / "b").exists()


def test_a_run_is_scored_again_without_any_extractor(tmp_path, hold):
    hold.release()
    corpus = pages.write_folder(tmp_path / "pages", count=3)
    pithbench.run(corpus, spec(pages.held), out=tmp_path / "run", repeat=1)
    moved = shutil.move(corpus, tmp_path / "moved")

    run = pithbench.rescore(tmp_path / "run", [moved], metrics=["rouge-lsum"])

    assert figures(run)[spec(pages.held)]["metrics"]["rouge-lsum"]["value"] == 1
    assert len(hold.calls()) == 3
    (moved / "p1.html").write_text("<p>Rewritten</p>")
    with pytest.raises(InputError, match=r"1 page with changed HTML \(p1\)"):
        pithbench.rescore(tmp_path / "run")


def test_names_that_differ_only_in_punctuation_get_files_of_their_own(tmp_path):
    saved = {}
    for name, text in (("a b.json", "Part"), ("a_b.json", "")):
        (tmp_path / name).write_text(json.dumps({"p0": text}))
        saved[f"saved:{tmp_path / name}"] = int(not text)
    corpus = pages.write_folder(tmp_path / "pages", count=1)
    run = pithbench.run(corpus, list(saved), out=tmp_path / "run", repeat=1)
    assert {name: row["empty"] for name, row in figures(run).items()} == saved


def test_without_out_each_run_gets_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("PITHBENCH_CACHE", str(tmp_path / "cache"))
    corpus = pages.write_folder(tmp_path / "pages", count=1)
    first, second = (pithbench.run(corpus, spec(pages.perfect), repeat=1) for _ in range(2))
    assert first.path != second.path
    assert first.path.parent == second.path.parent == tmp_path / "cache" / "runs"


def test_predictions_for_another_corpus_are_refused(tmp_path):
    (tmp_path / "other.json").write_text('{"0001": "text"}')
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    with pytest.raises(InputError, match=r"matches no page.*0001"):
        pithbench.run(corpus, f"saved:{tmp_path / 'other.json'}", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_raw_markdown_is_stored_and_scored_again_for_its_words(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    marked = prepare(samples.spec(samples.in_markdown), output="markdown")
    run = pithbench.run(corpus, marked, out=tmp_path / "run", repeat=1, output="markdown")

    first, _ = run.outputs(run.manifest.corpora[0], run.manifest.extractors[0])
    assert first["text"] == samples.in_markdown(pages.html(0))
    assert "--output markdown" in run.manifest.command
    (row,) = figures(pithbench.rescore(run.path)).values()
    assert row["metrics"]["word-f1"]["value"] == 1
    with pytest.raises(InputError, match="output was markdown and is now text"):
        pithbench.run(corpus, marked.spec.text, out=run.path, repeat=1)


def test_a_tokenizer_is_refused_before_any_page_or_else_signs_the_figure(tmp_path, hold):
    from tokenizers import Tokenizer, models, pre_tokenizers

    hold.release()
    corpus, file = pages.write_folder(tmp_path / "pages", count=1), tmp_path / "words.json"
    options = {"out": tmp_path / "run", "repeat": 1, "metrics": ["tokens"], "tokenizer": file}
    with pytest.raises(InputError, match=r"words\.json"):
        pithbench.run(corpus, spec(pages.held), **options)
    assert (hold.calls(), (tmp_path / "run").exists()) == ([], False)

    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(file))
    run = pithbench.rescore(pithbench.run(corpus, spec(pages.held), **options).path)
    assert "words.json" in run.manifest.metrics["tokens"]
    (row,) = figures(run).values()
    assert row["metrics"]["tokens"]["value"] == len(" ".join(pages.story(0)).split())


def test_the_language_tag_reaches_the_worker_and_belongs_to_the_run(tmp_path, monkeypatch):
    told, extract = [], Worker.extract

    def listening(worker, html, url, page_id, extras, language):
        told.append(language)
        return extract(worker, html, url, page_id, extras, language)

    def run(language):
        records = [pages.record(0, tags={"Language": language}), pages.record(1)]
        corpus = pages.write_lines(tmp_path / "pages.jsonl", records)
        pithbench.run(corpus, spec(pages.perfect), out=tmp_path / "run", repeat=1, jobs=1)

    monkeypatch.setattr(Worker, "extract", listening)
    run("zh")
    assert told == ["zh", None]
    run("de")
    assert told == ["zh", None, "de"]


def test_the_command_answers_briefly_and_stores_itself_with_versions(tmp_path, cli):
    pages.write_lines(tmp_path / "p.jsonl", [{"body": pages.html(0), "text": pages.story(0)[0]}])
    arguments = ["p.jsonl", "-e", "readability-lxml", "--column", "html=body", "--repeat", 1]
    done = cli("run", *arguments, "--out", "run", cwd=tmp_path)

    lines = (done.stdout + done.stderr).splitlines()
    assert (done.returncode, len(lines) <= 50, max(map(len, lines)) <= 100) == (0, True, True)
    assert "pithbench report run" in done.stdout
    assert pithbench.rescore(tmp_path / "run").manifest.command == (
        f"pithbench run p.jsonl -e readability-lxml@{version('readability-lxml')} --repeat 1 "
        "--column html=body"
    )
