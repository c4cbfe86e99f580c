"""Compile the port's busiest modules with mypyc when a wheel is built, if a C compiler is at hand.

The wheel always holds the sources, and gives the same results without the compiled modules.
Set PITHBENCH_COMPILE to 0 never to compile, or to 1 to fail where compiling does.
A project that bundles the port can name modules of its other packages in the hook's `also`.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "pithbench_readability"
PROJECT = Path(__file__).parent
# The modules that run a hundred lines or more on an average page, less those that rest on lazy
# generators or on classes that mypyc would change. The others would gain next to nothing.
# mypyc evaluates a stored generator expression at once, so use none that must stop early in these.
# Mark their constants `Final`, which spares a look-up each time.
COMPILED = {
    "dom": "document jstext limits measure serialize source survey tree urls visibility walk",
    "extract": (
        "attempt clean clutter finish images names paragraphs prepare prune score sieve tables "
        "siblings verdict"
    ),
    "markdown": "blocks code formulas images inline languages lines outline tables text tokens",
    "metadata": "dates jsonld metadata title",
    "repairs": (
        "_evidence _flow _posts _prose _words admonitions block_spacing byline captions "
        "common_names consent content_names/markup content_names/roles date formulas furniture "
        "headings hidden_content hidden_story link_lists linked_prose loose_text manuals "
        "other_stories overview post_trimmings questions split_body struck_text structure "
        "table_cells teasers thread title"
    ),
}
MODULES = [
    f"{PACKAGE}/{folder}/{name}.py" for folder, names in COMPILED.items() for name in names.split()
]
# These let the compiled functions call each other directly.
FLAGS = ["-fno-semantic-interposition", "-fno-plt"] if sys.platform == "linux" else []
# Each compiler takes memory, so their number is bounded.
JOBS = min(os.cpu_count() or 1, 4)


def _compile(modules: list[str]) -> None:
    """Compile the copies in the current folder, in place."""
    from mypyc.build import mypycify
    from setuptools import Extension, setup
    from setuptools.command.build_ext import build_ext

    class ParallelBuild(build_ext):
        """setuptools builds extensions side by side, but the sources of each one by one."""

        def build_extension(self, ext: Extension) -> None:
            compile_all = partial(
                self.compiler.compile,
                output_dir=self.build_temp,
                include_dirs=ext.include_dirs,
                extra_postargs=ext.extra_compile_args + FLAGS,
            )
            if len(ext.sources) > 1:
                with ThreadPoolExecutor(JOBS) as pool:
                    parts = pool.map(compile_all, ([part] for part in _joined(ext.sources)))
                    ext.extra_objects, ext.sources = [one for (one,) in parts], []
            super().build_extension(ext)

    extensions = mypycify(
        ["--ignore-missing-imports", "--follow-imports=silent", *modules],
        opt_level="1",
        debug_level="0",
        multi_file=True,
        include_runtime_files=True,
        group_name=f"{PACKAGE}._compiled",
    )
    setup(
        name=PACKAGE,
        packages=[],
        ext_modules=extensions,
        cmdclass={"build_ext": ParallelBuild},
        script_args=["build_ext", "--inplace", f"--parallel={JOBS}"],
    )


def _joined(sources: list[str]) -> list[str]:
    """Join mypyc's C files into one for each job, since each file must read Python's headers.

    The file that holds mypyc's own library stays apart.
    """
    (library,) = [Path(source) for source in sources if source.endswith("_compiled.c")]
    modules = sorted({*map(Path, sources)} - {library}, key=lambda one: (one.stat().st_size, one))
    parts = [library.with_name(f"part{job}.c") for job in range(JOBS)]
    # mypyc declares these in that file only, though the others use them.
    extras = re.findall(rb"(\w+_extra_ops)\.c", library.read_bytes())
    headers = [b'#include "%s.h"' % name for name in extras]
    for job, part in enumerate(parts):
        part.write_bytes(b"\n".join(headers + [path.read_bytes() for path in modules[job::JOBS]]))
    return [str(path) for path in (*parts, library)]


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
        modules = MODULES[:]
        for folder, names in self.config.get("also", {}).items():
            package = Path(self.root, folder)
            shutil.copytree(package, work / package.name)
            modules += [f"{package.name}/{name}" for name in names]
        for module in modules:
            _assign_docstring(work / module)
        command = [sys.executable, "-P", __file__, *modules]
        result = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
        if result.returncode:
            if wish == "1":
                raise RuntimeError(f"mypyc failed:\n{result.stdout}{result.stderr}")
            self.app.display_warning(f"{PACKAGE} could not be compiled, and stays pure Python")
            return
        for path in work.glob("pithbench_*/**/*"):
            if path.name.endswith(tuple(EXTENSION_SUFFIXES)):
                build_data["force_include"][str(path)] = path.relative_to(work).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()


if __name__ == "__main__":
    _compile(sys.argv[1:])
