"""`pithbench reproduce`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import pithbench
from pithbench.provenance import reproduce
from pithbench.provenance.reproduction import plan
from pithbench.runs.store.manifest import RUN
from pithbench_adapters import AdapterError, Worker, pinned_spec, prepare, prepare_recorded

QUICK = {"repeat": 1, "jobs": 1}


def with_packages(run, **packages):
    [record] = run.manifest.extractors
    handshake = replace(record.handshake, packages=record.handshake.packages | packages)
    manifest = replace(run.manifest, extractors=[replace(record, handshake=handshake)])
    RUN.write(run.path, manifest)
    return manifest


def test_a_baseline_gets_its_recorded_packages_after_newer_ones_came_out(publish, release):
    release("3.0")
    run = pithbench.run("pages", "trafilatura@3.0", out="run", **QUICK)
    pithbench.save_baseline(run, "baseline")
    publish("parser", "2", "TEXT = 'two'")
    shutil.rmtree("cache")
    found = reproduce("baseline", jobs=1)
    assert (found.identical, found.set_up) == (True, [])

    # The recorded parser is withdrawn, so the nearest is taken, and named.
    shutil.rmtree("index/parser")
    shutil.rmtree("cache")
    publish("parser", "2", "TEXT = 'two'")
    found = reproduce("baseline", jobs=1)
    assert [(page.page, page.how) for page in found.pages] == [("a", "text")]
    assert [(c.what, c.recorded, c.now) for c in found.set_up] == [("packages: parser", "1", "2")]

    assert "does not need: stray" in plan(with_packages(run, stray="1"))[0].concerns[0]
    with pytest.raises(pithbench.InputError, match="yes=True"):
        reproduce("run")
    with pytest.raises(AdapterError, match="damaged"):
        plan(with_packages(run, parser="1 @ file:///elsewhere"))


def test_a_strangers_program_runs_only_with_consent(publish, cli):
    Path("tool.sh").write_text("touch ran; echo one")
    pithbench.run("pages", "command:sh tool.sh", out="run", **QUICK)
    Path("ran").unlink()
    refused = cli("reproduce", "run", input="")
    assert (refused.returncode, Path("ran").exists()) == (2, False)
    assert "It runs sh tool.sh" in refused.stderr
    agreed = cli("reproduce", "run", "--jobs=1", input="y\n")
    assert (agreed.returncode, agreed.stdout.split()[0]) == (0, "identical:")

    Path("tool.sh").write_text("echo two")
    changed = cli("reproduce", "run", "--yes", "--jobs=1", "--format=json")
    result = json.loads(changed.stdout)
    assert (changed.returncode, result["pages"][0]["page"]) == (1, "a")
    assert [change["what"] for change in result["set_up"]] == ["source_digest"]

    with pytest.raises(pithbench.InputError, match="holds a finished run"):
        reproduce("run", out="run", yes=True)
    Path("pages/a.html").write_text("<p>other</p>")
    with pytest.raises(pithbench.InputError, match=r"fingerprint.*changed HTML \(a\)"):
        reproduce("run", yes=True)


def test_a_run_of_the_first_format_is_reproduced(request, tmp_path):
    data = request.config.rootpath / "tests/runs/data/v1"
    found = reproduce(data / "run", out=tmp_path / "new", corpora=[data / "pages.jsonl"], jobs=1)
    assert (found.identical, found.outputs) == (True, 6)


@pytest.mark.node
def test_the_recorded_tree_of_a_javascript_extractor_is_built():
    with Worker(prepare("defuddle")) as worker:
        now = worker.handshake
    assert pinned_spec("defuddle,markdown=true", now) == f"defuddle@{now.version},markdown=true"
    older = now.packages | {"commander": "11.1.0"}
    assert older != now.packages
    extractor = prepare_recorded("defuddle", replace(now, packages=older))
    assert extractor.environment.packages == older
