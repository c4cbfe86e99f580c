"""The recipe of docs/metrics.md, followed to the letter in a copy of the source."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pithbench
from tests import pages

CHECKOUT = Path(__file__).parents[2]
USE = """
import json, pithbench
base, new = (
    pithbench.run("pages.jsonl", f"saved:{name}.json", out=name, metrics=["digit-recall"], repeat=1)
    for name in ("base", "new")
)
report = pithbench.summarize(new)
shown = {kind: report.render(kind) for kind in ("text", "markdown", "latex", "csv")}
shown |= {kind: report.write(kind, f"out.{kind}")[0].read_text() for kind in ("pages", "html")}
failed = [violation.detail for violation in pithbench.compare(base, new).violations]
print(json.dumps([report.rows[0]["metrics"], shown | {"brief": report.brief()}, failed]))
"""


def test_one_entry_brings_a_metric_to_every_table_export_and_the_gate(tmp_path):
    manual = (CHECKOUT / "docs/metrics.md").read_text("utf-8")
    entry = re.search(r"(?s)## Adding a metric.*?```python\n(.*?)```", manual)[1]
    source = shutil.copytree(Path(pithbench.__file__).parent, tmp_path / "source/pithbench")
    table = source / "score/metrics.py"
    table.write_text(table.read_text().replace("_DECLARED = [", f"_DECLARED = [{entry},"))

    text = " ".join(pages.story(0)) + " 12 34"
    records = [{"id": f"p{n}", "html": f"<p>{text}</p>", "text": text} for n in range(12)]
    pages.write_lines(tmp_path / "pages.jsonl", records)
    for name, output in {"base": text, "new": text.replace("34", "")}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps({r["id"]: output for r in records}))
    environment = os.environ | {"PYTHONPATH": str(source.parent)}
    printed = subprocess.check_output([sys.executable, "-c", USE], cwd=tmp_path, env=environment)

    metrics, shown, failed = json.loads(printed)
    digits = sum(map(str.isdigit, text))
    assert metrics["digit-recall"]["value"] == (digits - 2) / digits
    assert metrics["digit-recall"]["signature"].startswith("digit-recall|v1|match:count|")
    assert [kind for kind in shown if "digit-recall" not in shown[kind]] == []
    assert re.search(r"further metrics\nextractor +digit-recall", shown["text"])
    assert '"name":"digit-recall"' in shown["html"].replace(" ", "")
    assert any("digit-recall fell" in detail for detail in failed)


def test_a_metric_is_named_only_where_it_is_declared_and_in_the_help():
    files = Path(pithbench.__file__).parent.rglob("*.py")
    naming = {path.name for path in files if "date-accuracy" in path.read_text("utf-8")}
    assert naming <= {"metrics.py", "options.py"}
