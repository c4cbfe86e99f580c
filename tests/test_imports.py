"""Heavy imports load only where they are used. `.importlinter` holds the layers."""

import subprocess
import sys


def test_a_run_and_its_report_load_nothing_heavy():
    code = "import sys, pithbench.cli; pithbench.run, pithbench.summarize; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "distributed", "trafilatura", "readability", "jinja2"} & set(loaded)
