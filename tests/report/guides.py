"""Small documentation pages, extractors that give their Markdown, and ways to vary a run."""

import re
import shutil
from dataclasses import replace

from tests import pages

CODE = "for crate in harbour:\n    weigh(crate)"


def record(number, **fields):
    """Three pages share a site, and every other page has code."""
    story = pages.story(number)
    code = CODE * (number % 2)
    body = f"<p>{story[0]}</p><h2>How it was rebuilt</h2><p>{story[1]}</p>"
    body += f"<pre>{code}</pre>" * bool(code) + f"<p>{story[2]}</p>"
    return {
        "id": f"p{number}",
        "url": f"https://www.site{number // 3}.org/{number}",
        "html": f"<title>Guide {number}</title><nav>{pages.MENU}</nav><article>{body}</article>",
        "text": "\n".join([story[0], "How it was rebuilt", story[1], code, story[2]]),
        "title": f"Guide {number}",
        "tags": {"split": "kept-aside" if number % 3 == 0 else "tuning"},
    } | fields


def spec(function):
    return f"python:tests.report.guides:{function.__name__}"


def _converted(html, forms):
    blocks = re.findall(r"(?s)<(p|h2|pre)>(.*?)</", html)
    return "\n\n".join(forms.get(tag, "{}").format(text) for tag, text in blocks)


def faithful(html):
    return _converted(html, {"h2": "## {}", "pre": "```\n{}\n```"})


def flat(html):
    return _converted(html, {})


def noisy(html):
    return f"{pages.MENU}\n\n{faithful(html)}"


def refused(html):
    raise PermissionError("401: the key has expired")


def titled(html):
    return {"text": faithful(html), "title": re.search("<title>(.*?)<", html)[1]}


def badly_titled(html):
    return titled(html) | ({"title": 1} if "Guide 1<" in html else {})


def with_handshake(run, spec, **fields):
    """The run as it would be if that extractor had said this of itself."""
    extractors = [
        replace(e, handshake=replace(e.handshake, **fields)) if e.spec == spec else e
        for e in run.manifest.extractors
    ]
    return replace(run, manifest=replace(run.manifest, extractors=extractors))


def crowd(run, folder, copies):
    """Copies of the run, in which the extractors have other names."""
    for copy in range(copies):
        extractors = [
            replace(e, spec=f"extractor-{copy}{number},fast=true")
            for number, e in enumerate(run.manifest.extractors)
        ]
        path = shutil.copytree(run.path, folder / f"run-{copy}")
        yield replace(run, path=path, manifest=replace(run.manifest, extractors=extractors))
