"""The pages that a fresh worker gets first, so that no real page pays for lazy loading.

They share no text with any corpus, so an extractor that remembers what it has seen answers real
pages as it would without them. The short one sets off the fallbacks.
"""

_PARAGRAPH = (
    "<p>This is paragraph {0} of the page that warms up a worker, and it has been written so that "
    "an extractor will take it for a part of an article, with <a href='/{0}'>a link</a>, a few "
    "commas, and enough of the usual words to be read as English by those that count them.</p>"
)

WARM_UP_URL = "https://warm-up.invalid/page"
WARM_UP_PAGES = (
    "<!DOCTYPE html><html lang='en'><head><title>Warming up a worker</title></head><body>"
    "<nav><a href='/'>Warm-up home</a></nav><article><h1>Warming up a worker</h1>"
    + "".join(map(_PARAGRAPH.format, range(4)))
    + "</article></body></html>",
    "<html><body><div>A short page that warms up a worker.</div></body></html>",
)
