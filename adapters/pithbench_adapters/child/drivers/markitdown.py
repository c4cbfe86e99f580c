"""MarkItDown, which converts the whole page."""

import io
import os
from importlib import import_module

from ..driver import Driver, Output, Page, Setup, from_output
from ..links import with_absolute_links
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {"keep_data_uris": False})
    # It tells types of files apart with ONNX Runtime, whose compiled code our guard cannot stop.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    markitdown = import_module("markitdown")
    converter = markitdown.MarkItDown(enable_plugins=False)

    def extract(page: Page) -> Output:
        about = markitdown.StreamInfo(
            mimetype="text/html", extension=".html", charset="utf-8", url=page.url
        )
        stream = io.BytesIO(page.html.encode(errors="replace"))
        result = converter.convert_stream(stream, stream_info=about, **setup.options)
        title = result.title and str(result.title)
        return Output(with_absolute_links(result.markdown, page), title=title)

    return Driver(extract, from_output, gives="markdown")
