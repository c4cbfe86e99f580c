import os
import re
import subprocess
import sys
from pathlib import Path

import pithbench
from tests import pages
from tests.conftest import CHECKOUT

WORKFLOW = (CHECKOUT / "docs" / "github-workflow.yml").read_text("utf-8")
MODULE = "import re\ndef extract(html):\n    return '\\n'.join(re.findall('<p>(.*?)</p>', html){})"


def test_the_workflows_commands_fail_on_a_regression_and_fill_the_summary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (spec,) = re.findall(r"(?m)^ +EXTRACTOR: (.+)", WORKFLOW)
    install, *commands = re.findall(r"(?m)^ +run: (.+)", WORKFLOW)
    assert install.startswith("pip install")
    pages.write_folder(tmp_path / "cases", count=2)
    Path("my_package.py").write_text(MODULE.format(""))
    base = pithbench.run(["fixtures", "cases"], spec, out="runs/base", repeat=1, jobs=1)
    pithbench.save_baseline(base, "baseline")

    pages.write_folder(tmp_path / "cases", count=3)
    Path("my_package.py").write_text(MODULE.format("[:2]"))
    environment = os.environ | {"EXTRACTOR": spec, "GITHUB_STEP_SUMMARY": "summary.md"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]
    done = [
        subprocess.run([*shell, each], env=environment, capture_output=True) for each in commands
    ]
    assert [each.returncode for each in done] == [0, 1]
    summary = Path("summary.md").read_text("utf-8")
    assert summary.startswith("### Gate: FAILED.")
    assert "cases: 2 pages shared, 1 added" in summary
