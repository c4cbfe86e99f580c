import tomllib

import pytest

import pithbench
from pithbench import InputError
from pithbench.curation import rules as command
from pithbench.curation import samples
from pithbench.curation.rules import write_rules
from pithbench_rules import Rule, load_rules
from tests import pages
from tests.sites.pages import manual, news


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    known = {f"n{n}": (news(n), "https://WWW.News.example/") for n in range(12)}
    known |= {f"rare{n}": (manual(n), "https://news.example/") for n in range(2)}
    known |= {f"m{n}": (manual(n), None) for n in range(4)}
    records = [
        {"id": name, "url": url, "html": page.html, "text": page.gold if name == "m0" else None}
        for name, (page, url) in known.items()
    ]
    records.append({"id": "shell", "url": "https://news.example/", "html": "<div id=app></div>"})
    outputs = [{"id": name, "text": page.outputs[0]} for name, (page, _) in known.items()]
    saved = pages.write_lines(folder / "saved.jsonl", outputs)
    corpus = pages.write_lines(folder / "pages.jsonl", records)
    return pithbench.run(
        corpus, [f"saved:{saved}", "all-text"], out=folder / "run", repeat=1, jobs=1
    )


def test_the_command_writes_unconfirmed_rules_and_says_what_they_cover(run, tmp_path, cli):
    done = cli("corpus", "rules", run.path, "--out", tmp_path / "rules.toml", "--jobs", 1)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    written = tomllib.loads((tmp_path / "rules.toml").read_text())

    assert any(line.startswith("news.example 15 votes 14/15 ") for line in lines)
    assert "no-address 4 1 labelled page and votes 4/4" in " ".join(lines)
    assert "news.example shell no match" in lines
    assert f"pithbench score {run.path} --rules" in " ".join(done.stderr.split())
    assert written["version"] == 1
    assert written["no-address"] == {
        "keep": ["div[role=main]"],
        "drop": ["a.anchor"],
        "voters": [run.manifest.extractors[0].spec],
        "confirmed": False,
    }
    assert len(written["news.example"]) == 2


def test_a_confirmed_rule_stays_and_a_rare_template_is_found(run, tmp_path, monkeypatch):
    for module in (command, samples):
        monkeypatch.setattr(module, "SAMPLE_PAGES", 3)
    typed = '[no-address]  # mine\nkeep = ".note"\nconfirmed = true\n'
    (out := tmp_path / "rules.toml").write_text(
        typed + '["www.news.example"]\nkeep = "p"\nconfirmed = false\n'
    )
    site, own = write_rules(run, out, jobs=1)

    assert out.read_text().startswith(typed)
    assert load_rules(out).hosts == {"no-address": [Rule((".note",))], site.host: [*site.rules]}
    assert (own.origin, len(own.covered)) == ("confirmed", 4)
    assert (len(site.rules), site.not_covered) == (2, ["shell"])


@pytest.mark.parametrize("name", ["pages.jsonl", "run/manifest.json"])
def test_no_other_file_is_written_over(run, name):
    before = (out := run.path.parent / name).read_bytes()
    with pytest.raises(InputError, match="left as it is"):
        write_rules(run, out)
    assert out.read_bytes() == before
