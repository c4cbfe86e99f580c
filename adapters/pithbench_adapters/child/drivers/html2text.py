"""html2text, which converts the whole page."""

from html2text import HTML2Text, config

from ..driver import Driver, Output, Page, Setup
from ..links import base_url
from ..options import check_options

# Wrapping breaks long rows of tables, and its indented code is lost inside lists.
BEST = {"body_width": 0, "backquote_code_style": True}
# Its settings are attributes, as is its state. These have no constant in `config` to go by.
MORE_SETTINGS = ("emphasis_mark", "ignore_links", "strong_mark", "ul_item_mark")


def load(setup: Setup) -> Driver:
    defaults = {
        name: value
        for name, value in vars(HTML2Text()).items()
        if hasattr(config, name.upper()) or name in MORE_SETTINGS
    }
    check_options(setup.options, defaults)
    added = {name: value for name, value in BEST.items() if name in defaults}

    def extract(page: Page) -> Output:
        converter = HTML2Text(baseurl=base_url(page) or "")  # One keeps state from page to page.
        vars(converter).update(added | setup.options)
        return Output(converter.handle(page.html))

    return Driver(extract, gives="markdown", added_options=added)
