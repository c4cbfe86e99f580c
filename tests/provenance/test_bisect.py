"""`pithbench bisect`, over releases and commits."""

import json
import subprocess

import pytest

from pithbench import InputError
from pithbench.provenance import bisect
from pithbench.provenance.export import bisection_document
from pithbench_adapters import AdapterError


def found(first, last, spec="trafilatura"):
    return bisection_document(bisect("pages/a.html", spec, first, last))


def test_it_names_the_first_change_and_what_it_had_to_skip(release, cli):
    for minor in range(20):
        answer = "'one'" if minor < 9 else "'one two'" if minor < 15 else "'three'"
        release(f"3.{minor}", answer, ["absent" if minor == 9 else "parser"])
    done = cli("bisect", "pages:a", "-e", "trafilatura", "--from", "3.0", "--to", "3.19")
    said = " ".join(done.stdout.split())
    assert done.returncode == 0
    for part in ("+ two", "changed at 3.10", "earlier output is 3.8", "skipped one: 3.9"):
        assert part in said
    assert "from 0.667 to 1.000" in said
    assert "changes again by 3.19" in said
    assert done.stderr.count("Trying") < 10


def test_a_change_that_was_taken_back_is_found_among_a_few_releases(release):
    for version, answer in (("3.0", "'a'"), ("3.1", "'b'"), ("3.2", "'a'"), ("3.3", "'a'")):
        release(version, answer)
    assert found("3.0", "3.3")["after"] == "3.1"
    assert found("3.2", "3.3")["after"] is None


def test_dependencies_are_held_still_and_blamed_where_they_cannot_be(publish, release):
    publish("parser", "2", "TEXT = 'two'")
    publish("other", "1", "")
    release("3.0", requires=["parser<2"])
    release("3.1")
    release("3.2", "parser.TEXT + ' more'")
    release("3.3", "parser.TEXT + ' more'", ["parser>=2", "other"])
    held = found("3.0", "3.2")
    assert (held["after"], held["cause"], held["changed_dependencies"]) == ("3.2", "extractor", {})
    # Held still, nothing changes; installed afresh, 3.1 takes the newer parser.
    loose = found("3.0", "3.1")
    assert (loose["after"], loose["cause"], loose["dependencies"]) == (
        "3.1",
        "dependency",
        ["parser"],
    )
    release("2.9", "parser.TEXT + ' more'", ["parser<2"])
    release("2.9.1", "parser.TEXT + ' more'", ["parser>=2", "other"])
    forced = found("2.9", "2.9.1")
    assert (forced["cause"], forced["dependencies"]) == ("dependency", ["parser"])


@pytest.mark.parametrize(
    ("spec", "first", "last", "message"),
    [
        ("trafilatura", "3.1", "3.0", "older release first"),
        ("trafilatura", "3.0", "9", "its releases are 3.0 to 3.1"),
        ("trafilatura", "main", "3.1", "name the repository"),
        ("command:cat", "1", "2", "has no versions"),
        ("trafilatura,fast=true", "3.0", "3.1", "fewer than two.*unknown option"),
        ("trafilatura", "3.0", "3.1", "another output each time"),
    ],
)
def test_what_cannot_be_bisected_is_refused(release, spec, first, last, message):
    release("3.0", "__import__('os').urandom(8).hex()")
    release("3.1")
    with pytest.raises((InputError, AdapterError), match=message):
        found(first, last, spec)


@pytest.mark.node
def test_it_names_the_commit_of_a_javascript_extractor(publish, tmp_path):
    top = tmp_path / "my repository"
    top.mkdir()

    def git(*arguments):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.check_output(command, cwd=top, text=True).strip()

    git("init", "-q")
    (top / "package.json").write_text(json.dumps({"name": "defuddle", "version": "9.0.0"}))
    (top / "index.js").write_text("")
    (top / "types.d.ts").write_text("interface DefuddleOptions {\n}")
    for subject, text in (("Start", "a"), ("Tidy", "a"), ("Change", "b")):
        (top / "node.js").write_text(f"exports.Defuddle = () => ({{ content: '{text}' }});")
        git("add", ".")
        git("commit", "-q", "--allow-empty", "-m", subject)
    result = found("HEAD~2", "HEAD", f"defuddle@{top}")
    assert (result["before"], result["after"]) == (git("rev-parse", "@~"), git("rev-parse", "@"))
    assert (result["outputs"][1]["subject"], result["diff"]) == ("Change", "- a\n+ b")
    with pytest.raises(AdapterError, match="no ancestor"):
        found("HEAD", "HEAD~2", f"defuddle@{top}")
