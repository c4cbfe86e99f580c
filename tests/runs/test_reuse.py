import pithbench
from tests import pages
from tests.pages import spec


def test_only_new_pages_and_changed_extractors_are_run(tmp_path, hold, listener):
    hold.release()
    corpus, script = pages.write_folder(tmp_path / "pages", count=3), tmp_path / "extract.sh"
    script.write_text("echo before\n")
    options = {"extractors": [spec(pages.held), f"command:sh {script}"], "repeat": 1, "jobs": 1}
    first = pithbench.run(corpus, out=tmp_path / "first", **options)
    pages.write_folder(corpus, count=4)
    (corpus / "p1.html").write_text(pages.html(7))
    script.write_text("echo after\n")

    run = pithbench.run(corpus, out=tmp_path / "r", reuse=first.path, observer=listener, **options)

    assert [page for page, _, _ in hold.calls()] == [0, 1, 2, 7, 3]
    kept, changed = (
        [reply["text"].strip() for reply in run.outputs(run.manifest.corpora[0], extractor)]
        for extractor in run.manifest.extractors
    )
    assert kept == ["\n".join(pages.story(number)) for number in (0, 7, 2, 3)]
    assert changed == ["after"] * 4
    assert "is run again: source_digest was" in listener.said
    assert "reused 2 outputs" in listener.said
