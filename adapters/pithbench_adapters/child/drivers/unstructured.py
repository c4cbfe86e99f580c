"""Unstructured's HTML partitioner."""

import os
from importlib import import_module

from ..driver import Driver, Output, Page, Setup
from ..links import with_absolute_links
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {"skip_headers_and_footers": False})
    os.environ["DO_NOT_TRACK"] = os.environ["SCARF_NO_ANALYTICS"] = "true"  # Read on import.
    partition_html = import_module("unstructured.partition.html").partition_html
    element_to_md = import_module("unstructured.staging.base").element_to_md
    # It would download a spaCy model to tell prose from other text, and then writes both alike.
    vars(import_module("unstructured.partition.html.parser"))["is_possible_narrative_text"] = bool

    def extract(page: Page) -> Output:
        elements = partition_html(text=page.html, **setup.options)
        if not setup.markdown:
            return Output("\n\n".join(map(str, elements)))
        # Its `elements_to_md` leaves no empty line, so that paragraphs would run together.
        return Output(with_absolute_links("\n\n".join(map(element_to_md, elements)), page))

    return Driver(extract, gives="markdown" if setup.markdown else "text")
