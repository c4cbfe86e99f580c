"""A page whose article every extractor should find, and a short way to run one."""

import shlex
import sys

from pithbench_adapters import Worker, prepare

SENTENCE = "The harbour master said that the new lock would be open to all of the boats by spring"
PARAGRAPHS = "".join(
    f"<p>{SENTENCE}, and that it was the {nth} time in the history of the town that the work "
    f"had been done on time, which came as a surprise to many of those who live on the water.</p>"
    for nth in ("first", "second", "third", "fourth")
)
ARTICLE = (
    '<!DOCTYPE html><html lang="en"><head><title>A new lock for the old harbour</title>'
    '<meta name="author" content="Harbour Desk"></head><body>'
    '<nav><a href="/">Home</a> <a href="/tides">Tides</a></nav>'
    f"<article><h1>A new lock for the old harbour</h1>{PARAGRAPHS}</article>"
    '<footer><ul><li><a href="/imprint">Imprint</a></li></ul></footer></body></html>'
)
URL = "https://example.org/news/2024/lock.html"
RICH_ARTICLE = ARTICLE.replace(
    "</head>", '<meta property="article:published_time" content="2024-03-05T10:00:00Z"></head>'
).replace(
    "</article>",
    f'<h2>The works</h2><p>{SENTENCE}, as shown in <a href="../plans.html">the plans</a> of it.</p>'
    f"{PARAGRAPHS.replace('time in', 'year in')}</article>",
)
UNRULY = "python:tests.adapters.unruly:extract"


def extract(spec, html=ARTICLE, output="text", **arguments):
    with Worker(prepare(spec, output=output)) as worker:
        return worker.extract(html, **arguments)


def handshake(spec, output="text"):
    with Worker(prepare(spec, output=output)) as worker:
        return worker.handshake


def python_command(*arguments):
    return "command:" + shlex.join([sys.executable, *map(str, arguments)])
