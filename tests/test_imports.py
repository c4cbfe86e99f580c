"""Imports point one way, and heavy ones load only where they are used."""

import ast
import subprocess
import sys

import pytest

from tests.conftest import CHECKOUT

ROOTS = {
    "pithbench_readability": "adapters",
    "pithbench_corpora": "corpora",
    "pithbench_adapters": "adapters",
    "pithbench": "bench",
}
LATER_STAGES = ("pithbench.report", "pithbench.comparison", "pithbench.probes", "pithbench.cli")
FORBIDDEN = {
    "pithbench_readability": ("pithbench", "pithbench_corpora", "pithbench_adapters"),
    "pithbench_corpora": ("pithbench", "pithbench_adapters", "pithbench_readability"),
    "pithbench_adapters": ("pithbench", "pithbench_corpora"),
    "pithbench.score": ("pithbench_adapters", "pithbench.runs", *LATER_STAGES),
    "pithbench.runs": LATER_STAGES,
    "pithbench.report": LATER_STAGES[1:],
}


def nodes(package):
    folder = CHECKOUT / ROOTS[package.partition(".")[0]] / package.replace(".", "/")
    paths = list(folder.rglob("*.py"))
    assert paths
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]


def imported(node):
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_point_one_way(package):
    forbidden = tuple(f"{name}." for name in FORBIDDEN[package])
    assert not [
        (path.name, name)
        for path, node in nodes(package)
        for name in imported(node)
        if f"{name}.".startswith(forbidden)
    ]


@pytest.mark.parametrize("package", ["pithbench", "pithbench_corpora", "pithbench_readability"])
def test_only_the_command_line_prints_or_exits(package):
    assert not [
        path.name
        for path, node in nodes(package)
        if isinstance(node, ast.Call) and path.parent.name != "cli"
        if ast.unparse(node.func) in ("print", "sys.exit", "sys.stdout.write", "sys.stderr.write")
    ]


def test_a_run_and_its_report_load_nothing_heavy():
    code = "import sys, pithbench.cli; pithbench.run, pithbench.summarize; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "distributed", "trafilatura", "readability", "jinja2"} & set(loaded)
