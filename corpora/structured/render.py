"""Has each tool turn a site's sources into HTML: the headline and the article, with no theme."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from .sites import Site, SourceFile, Tool
from .toolbox import python, run

OPENING_FENCE = re.compile(r"^( *```)(\w+)$", re.MULTILINE)
MATERIAL_ARTICLE = (
    '<div class="md-content__inner md-typeset">{% include "partials/content.html" %}</div>'
)
PANDOC_MATH = {
    "mathml-annotated": "--mathml",
    "mathjax-delimiters": "--mathjax",
    "katex-source": "--katex",
}


def _project(site: Site, pages: list[SourceFile], tools: Path, files: Mapping[str, str]) -> Path:
    folder = tools / site.folder
    for name, text in {**files, **{f"docs/{p.id}.md": p.markdown for p in pages}}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def _sphinx(site: Site, pages: list[SourceFile], tools: Path) -> list[str]:
    languages = sorted({name for p in pages for _, name in OPENING_FENCE.findall(p.markdown)})
    settings = {
        "extensions": ["myst_parser", "sphinx_design"],
        "myst_enable_extensions": ["colon_fence", "dollarmath"],
        "myst_all_links_external": True,
        "myst_number_code_blocks": languages if site.line_numbers else [],
        "smartquotes": False,
        "templates_path": ["templates"],
    }
    files = {
        "docs/conf.py": "".join(f"{key} = {value!r}\n" for key, value in settings.items()),
        "docs/index.md": "# Index\n\n```{toctree}\n:glob:\n*\n```\n",
        "docs/templates/page.html": "{{ body }}",
    }
    folder = _project(site, pages, tools, files)
    run(python(tools), "-m", "sphinx", "--quiet", "-W", folder / "docs", folder / "site")
    return [(folder / "site" / f"{p.id}.html").read_text(encoding="utf-8") for p in pages]


def _mkdocs(site: Site, pages: list[SourceFile], tools: Path) -> list[str]:
    settings = {
        "site_name": site.name,
        "theme": {"name": "material", "custom_dir": "theme"},
        "plugins": [],
        "use_directory_urls": False,
        "markdown_extensions": [
            "admonition",
            "footnotes",
            "sane_lists",
            {"toc": {"permalink": True}},
            {"pymdownx.arithmatex": {"generic": site.math == "mathjax-delimiters"}},
            {"pymdownx.highlight": {"linenums": bool(site.line_numbers), "anchor_linenums": True}},
            {"pymdownx.superfences": {"preserve_tabs": True}},
            {"pymdownx.tabbed": {"alternate_style": True}},
        ],
    }
    files = {"mkdocs.yml": json.dumps(settings), "theme/main.html": MATERIAL_ARTICLE}
    folder = _project(site, pages, tools, files)
    run(python(tools), "-m", "mkdocs", "build", "--quiet", "-f", folder / "mkdocs.yml")
    return [(folder / "site" / f"{p.id}.html").read_text(encoding="utf-8") for p in pages]


def _pandoc(site: Site, pages: list[SourceFile], tools: Path) -> list[str]:
    command = (
        "pandoc",
        "--from=gfm+attributes+footnotes+tex_math_dollars",
        "--to=html5",
        "--preserve-tabs",
        PANDOC_MATH[site.math or ""],
    )
    fence = r"\1{.\2 .numberLines}" if site.line_numbers else r"\1\2"
    return [run(*command, stdin=OPENING_FENCE.sub(fence, p.markdown)) for p in pages]


def _python_markdown(site: Site, pages: list[SourceFile], tools: Path) -> list[str]:
    settings = {"codehilite": {"linenos": site.line_numbers}}
    folder = _project(site, pages, tools, {"settings.json": json.dumps(settings)})
    extensions = [f"--extension={name}" for name in ("extra", "codehilite", "sane_lists")]
    command = (python(tools), "-Xutf8", "-m", "markdown", "-c", folder / "settings.json")
    return [run(*command, *extensions, folder / "docs" / f"{p.id}.md") for p in pages]


def _markdown_it(site: Site, pages: list[SourceFile], tools: Path) -> list[str]:
    job = {"highlighter": site.highlighter, "math": site.math, "pages": [p.markdown for p in pages]}
    bodies: list[str] = json.loads(run("node", tools / "render.mjs", stdin=json.dumps(job)))
    return bodies


RENDERERS: Mapping[Tool, Callable[[Site, list[SourceFile], Path], list[str]]] = {
    "sphinx": _sphinx,
    "mkdocs": _mkdocs,
    "pandoc": _pandoc,
    "python-markdown": _python_markdown,
    "markdown-it": _markdown_it,
}
