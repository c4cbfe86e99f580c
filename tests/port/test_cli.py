"""The port's own command."""

import gzip
import json
import subprocess
import sys

import pytest

from pithbench_readability.cli import main
from tests.port.pages import story_with

PAGE = story_with('<p>Café <a href="/menu">prices</a> are \x1b[2J low.</p>')


def test_a_page_on_stdin_becomes_markdown_in_any_locale():
    command = [sys.executable, "-m", "pithbench_readability", "--url", "https://a.example/"]
    command += ["--content-type", "text/html; charset=latin-1"]
    result = subprocess.run(
        command,
        input=PAGE.encode("latin-1"),
        capture_output=True,
        env={"PYTHONIOENCODING": "ascii"},
    )
    assert result.stdout.decode().endswith("Café [prices](https://a.example/menu) are \\[2J low.\n")


def test_a_bad_file_is_named_and_the_others_are_read(tmp_path, capsys):
    (tmp_path / "a.html").write_text(PAGE, encoding="utf-16")
    (tmp_path / "b.html.gz").write_bytes(gzip.compress(PAGE.encode()))
    (tmp_path / "empty.html").touch()
    names = [str(tmp_path / name) for name in ("a.html", "gone.html", "empty.html", "b.html.gz")]
    assert main(["--format", "json", *names]) == 1
    output, errors = capsys.readouterr()
    first, second = map(json.loads, output.splitlines())
    assert (first.pop("file"), second.pop("file")) == (names[0], names[3])
    assert first == second
    assert "Café" in first["markdown"]
    assert "gone.html: No such file" in errors
    assert "empty.html: no article found" in errors


def test_an_unknown_repair_is_wrong_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["--repairs", "concent", "a.html"])
    assert "did you mean consent" in capsys.readouterr().err
