"""Docling's HTML reader, which needs no model. It fetches no images and starts no browser."""

import io

from docling.backend.html_backend import HTMLDocumentBackend
from docling.datamodel.backend_options import HTMLBackendOptions
from docling.datamodel.base_models import InputFormat
from docling.datamodel.document import InputDocument

from ..driver import Driver, Output, Page, Setup
from ..links import base_url, with_absolute_links
from ..options import check_options

SETTINGS = {"add_title": True, "infer_furniture": True}


def load(setup: Setup) -> Driver:
    check_options(setup.options, SETTINGS)

    def extract(page: Page) -> Output:
        # Without a web address it reads links as paths of files, and so drops a closing slash.
        base = base_url(page) or ""
        address = base if base.startswith(("http://", "https://")) else None
        options = HTMLBackendOptions(source_uri=address, **setup.options)
        stream = io.BytesIO(page.html.encode("utf-8-sig", "replace"))  # The mark overrules <meta>.
        source = InputDocument(
            stream, InputFormat.HTML, HTMLDocumentBackend, options, filename="page.html"
        )
        document = source._backend.convert()
        return Output(with_absolute_links(document.export_to_markdown(image_placeholder=""), page))

    return Driver(extract, gives="markdown")
