"""All visible text: what an extractor has to improve on."""

from pithbench_adapters.html_to_text import html_to_text

from ..driver import Driver, Output, Setup
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {})
    return Driver(lambda page: Output(html_to_text(page.html)))
