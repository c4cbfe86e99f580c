"""BoilerPy3, a port of Boilerpipe."""

from boilerpy3 import extractors
from boilerpy3.marker import HTMLBoilerpipeMarker

from ..driver import Driver, Output, Page, Setup, SetupError, from_output
from ..options import advice, check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {"extractor": "", "raise_on_failure": True})
    options = dict(setup.options)
    wanted = str(options.pop("extractor"))
    known = {kind.__name__: kind for kind in extractors.Extractor.__subclasses__()}
    if wanted not in known:
        raise SetupError(f"unknown extractor class {wanted!r}: {advice(wanted, known)}")
    extractor = known[wanted](**options)
    marker = HTMLBoilerpipeMarker(**options)

    def extract(page: Page) -> Output:
        document = extractor.get_doc(page.html)
        # As `get_marked_html`, which would not give the title.
        text = marker.process(document, page.html) if setup.markdown else document.content
        return Output(text, title=document.title)

    return Driver(extract, metadata=from_output, gives="html" if setup.markdown else "text")
