"""Compile most of the port with mypyc when a wheel is built, if a C compiler is at hand.

The wheel always holds the sources, and gives the same results without the compiled modules.
Set PITHBENCH_COMPILE to 0 never to compile, or to 1 to fail where compiling does.
"""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "pithbench_readability"
PROJECT = Path(__file__).parent
# mypyc evaluates a stored generator expression at once, so use none that must stop early in these.
# Mark their constants `Final`, which spares a look-up each time.
FOLDERS = ("dom", "extract", "markdown", "metadata", "repairs")
# These rest on lazy generators or on classes that mypyc would change, or are seldom run.
INTERPRETED = ("__init__", "claims", "date", "limits", "markup", "metadata", "predictor", "trace")
MODULES = [
    path.relative_to(PROJECT).as_posix()
    for folder in FOLDERS
    for path in sorted((PROJECT / PACKAGE / folder).rglob("*.py"))
    if path.stem not in INTERPRETED
]
# These let the compiled functions call each other directly.
FLAGS = ["-fno-semantic-interposition", "-fno-plt"] if sys.platform == "linux" else []
SETUP = f"""
from mypyc.build import mypycify
from setuptools import setup

arguments = ["--ignore-missing-imports", "--follow-imports=silent"]
arguments += {MODULES}
extensions = mypycify(arguments, opt_level="2", debug_level="0", group_name="{PACKAGE}._compiled")
for extension in extensions:
    extension.extra_compile_args += {FLAGS}
setup(name="{PACKAGE}", packages=[], ext_modules=extensions)
"""


def _assign_docstring(module: Path) -> None:
    """mypyc drops a module's docstring, from which `REPAIRS` takes each reason."""
    source = module.read_text(encoding="utf-8")
    docstring = ast.get_docstring(ast.parse(source), clean=False)
    module.write_text(f'{source}\nglobals()["__doc__"] = {docstring!r}\n', encoding="utf-8")


class CompileHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        wish = os.environ.get("PITHBENCH_COMPILE")
        if version == "editable" or wish == "0":
            return
        work = Path(self.folder.name)
        shutil.copytree(PROJECT / PACKAGE, work / PACKAGE)
        for module in MODULES:
            _assign_docstring(work / module)
        (work / "setup.py").write_text(SETUP, encoding="utf-8")
        command = [sys.executable, "setup.py", "build_ext", "--inplace"]
        result = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
        if result.returncode:
            if wish == "1":
                raise RuntimeError(f"mypyc failed:\n{result.stdout}{result.stderr}")
            self.app.display_warning(f"{PACKAGE} could not be compiled, and stays pure Python")
            return
        for path in (work / PACKAGE).rglob("*"):
            if path.name.endswith(tuple(EXTENSION_SUFFIXES)):
                build_data["force_include"][str(path)] = path.relative_to(work).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
