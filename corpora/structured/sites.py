"""The sites of the corpus. Each is a folder of `sources/`, rendered by one set-up of one tool."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

HERE = Path(__file__).parent

Tool = Literal["sphinx", "mkdocs", "pandoc", "python-markdown", "markdown-it"]


@dataclass(frozen=True)
class Site:
    folder: str
    name: str
    tool: Tool
    highlighter: str
    math: str | None = None
    line_numbers: str | None = None

    @property
    def keeps_tex(self) -> bool:
        return self.math not in ("mathjax-rendered", "mathml")


@dataclass(frozen=True)
class SourceFile:
    site: Site
    id: str
    markdown: str

    @property
    def title(self) -> str:
        return self.markdown.partition("\n")[0].removeprefix("# ")

    @property
    def url(self) -> str:
        return f"https://{self.site.name.lower()}.example/guide/{self.id}/"


SITES = (
    Site("sphinx", "Larch", "sphinx", "pygments", "mathjax-delimiters"),
    Site("sphinx-numbered", "Rowan", "sphinx", "pygments", "mathjax-delimiters", "inline"),
    Site("mkdocs", "Alder", "mkdocs", "pygments", "mathjax-delimiters"),
    Site("mkdocs-numbered", "Hazel", "mkdocs", "pygments", "mathjax-script", "table"),
    Site("pandoc-mathml", "Birch", "pandoc", "skylighting", "mathml-annotated"),
    Site("pandoc-mathjax", "Aspen", "pandoc", "skylighting", "mathjax-delimiters", "css"),
    Site("pandoc-katex", "Cedar", "pandoc", "skylighting", "katex-source"),
    Site("pygments-table", "Maple", "python-markdown", "pygments", line_numbers="table"),
    Site("pygments-inline", "Holly", "python-markdown", "pygments", line_numbers="inline"),
    Site("highlightjs", "Willow", "markdown-it", "highlight.js"),
    Site("prism", "Juniper", "markdown-it", "prism"),
    Site("shiki", "Linden", "markdown-it", "shiki"),
    Site("katex", "Poplar", "markdown-it", "prism", "katex-rendered"),
    Site("mathjax", "Spruce", "markdown-it", "highlight.js", "mathjax-rendered"),
    Site("mathml", "Walnut", "markdown-it", "shiki", "mathml"),
)


def sources(site: Site) -> list[SourceFile]:
    paths = sorted((HERE / "sources" / site.folder).glob("*.md"))
    return [SourceFile(site, path.stem, path.read_text(encoding="utf-8")) for path in paths]
