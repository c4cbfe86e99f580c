"""Unstructured's HTML partitioner."""

import os
from importlib import import_module

from ..driver import Driver, Output, Page, Setup
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {"skip_headers_and_footers": False})
    os.environ["DO_NOT_TRACK"] = os.environ["SCARF_NO_ANALYTICS"] = "true"  # Read on import.
    partition_html = import_module("unstructured.partition.html").partition_html
    elements_to_html = import_module("unstructured.partition.html.convert").elements_to_html
    # It would download a spaCy model to tell prose from other text, and then writes both alike.
    vars(import_module("unstructured.partition.html.parser"))["is_possible_narrative_text"] = bool

    def extract(page: Page) -> Output:
        elements = partition_html(text=page.html, **setup.options)
        if not setup.markdown:
            return Output("\n\n".join(map(str, elements)))
        # Its own Markdown has no lists, and runs paragraphs together.
        return Output(elements_to_html(elements, no_group_by_page=True))

    return Driver(extract, gives="html" if setup.markdown else "text")
