"""Installs the real tools, at the versions that the corpus was made with, and runs them."""

import shutil
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from .sites import HERE

PANDOC = "pandoc 2.17.1.1"
PYTHON_PACKAGES = (
    "docutils==0.22.4",
    "markdown==3.11.4",
    "markdown-it-py==4.4.0",
    "mdit-py-plugins==0.8.0",
    "mkdocs==1.6.1",
    "mkdocs-material==9.8.3",
    "myst-parser==5.2.1",
    "pygments==2.21.1",
    "pymdown-extensions==14.0.1",
    "sphinx==9.0.4",
    "sphinx-design==0.8.0",
)
NODE_PACKAGES = (
    "highlight.js@11.12.0",
    "katex@0.19.1",
    "markdown-it@14.1.0",
    "markdown-it-footnote@4.0.0",
    "markdown-it-texmath@1.0.0",
    "mathjax-full@3.2.2",
    "prismjs@1.30.0",
    "shiki@3.23.0",
)


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def python(tools: Path) -> Path:
    return tools / "venv" / "bin" / "python"


def install(tools: Path) -> None:
    if not shutil.which("pandoc") or run("pandoc", "--version").splitlines()[0] != PANDOC:
        raise SystemExit(f"The pages were made with {PANDOC}, as in Debian 12; put it on PATH.")
    if not shutil.which("npm"):
        raise SystemExit("npm is not on PATH; install Node.js 20 or later.")
    uv = find_uv_bin()
    run(uv, "venv", "--quiet", "--python", sys.executable, tools / "venv")
    run(uv, "pip", "install", "--quiet", "--python", python(tools), *PYTHON_PACKAGES)
    flags = ("--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts")
    run("npm", "install", "--prefix", tools, *flags, *NODE_PACKAGES)
    shutil.copy(HERE / "render.mjs", tools)
