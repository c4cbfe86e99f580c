"""A page as one file, which carries its style and scripts and lets nothing else run or load.

A browser refuses to import a module from a local file, so the modules stand in an import map.
They import each other by name: `import { element } from "dom"`.
"""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from pithbench.tables import escape

_COMMON = __name__.rpartition(".")[0]
# A script that a trusted script adds is trusted too, and so are its imports.
_START = """document.head.append(Object.assign(document.createElement("script"),
  { type: "module", textContent: 'import "main";' }));"""


def render_page(
    package: str,
    name: str,
    context: Mapping[str, object],
    **filters: Callable[..., object],
) -> str:
    """Render NAME.html, with NAME.css and the modules, from the folder `assets` of `package`."""
    common, own = files(_COMMON) / "common", files(package) / "assets"
    modules = {
        path.name.removesuffix(".js"): data_url("text/javascript", path.read_bytes())
        for folder in (common, own)
        for path in folder.iterdir()
        if path.name.endswith(".js")
    }
    sheets = (common / "base.css", own / f"{name}.css")
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, "assets"), PackageLoader(_COMMON, "common")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filters, printable=escape.terminal, csp_hash=_csp_hash)
    return environment.get_template(f"{name}.html").render(
        context,
        import_map=json.dumps({"imports": modules}, sort_keys=True),
        start=_START,
        style="".join(sheet.read_text("utf-8") for sheet in sheets),
    )


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _csp_hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
