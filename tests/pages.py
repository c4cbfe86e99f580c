"""Small corpora and extractors for tests of whole runs."""

import json
import os
import re
import time
from pathlib import Path

TOPICS = ["harbour", "orchard", "glacier", "library", "bakery", "railway", "meadow", "foundry"]
MENU = "Browse all of our other sections and subscribe to the weekly newsletter"


def story(number):
    topic = TOPICS[number % len(TOPICS)]
    return [
        f"Part {part} of story {number} tells how the {topic} was rebuilt in {1900 + part}, "
        f"who paid for each of its {number + part + 3} stages, and why the town still talks of it."
        for part in range(5)
    ]


def html(number):
    body = "".join(f"<p>{line}</p>\n" for line in story(number))
    return (
        f"<!doctype html><title>Page {number}</title><nav>{MENU}</nav>\n<article>{body}</article>"
    )


def write_folder(folder, count=8, gold=True):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (folder / f"p{number}.html").write_text(html(number))
        if gold:
            (folder / f"p{number}.txt").write_text("\n".join(story(number)))
    return folder


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def record(number, **fields):
    return {"id": f"p{number}", "html": html(number), "text": "\n".join(story(number))} | fields


def spec(function):
    """The SPEC of one of the extractors below. The checkout must be on the worker's path."""
    return f"python:tests.pages:{function.__name__}"


def perfect(html):
    return "\n".join(re.findall("<p>(.*?)</p>", html))


def leaky(html):
    return f"{MENU}\n{perfect(html)}"


def truncating(html):
    return "\n".join(perfect(html).split("\n")[:3])


def cuts_one(html):
    return truncating(html) if "Page 3<" in html else perfect(html)


def misbehaving(html):
    print("noise on stdout", flush=True)
    if "Page 1<" in html:
        raise ValueError("cannot take \x1b[31m this")
    if "Page 2<" in html:
        time.sleep(600)
    if "Page 3<" in html:
        os._exit(7)
    if "Page 4<" in html:
        return f"{perfect(html)} {os.getpid()}"
    return "" if "Page 5<" in html else perfect(html)


def held(html):
    """Logs each page with its process, and waits at page 5 while the file $HOLD exists."""
    if page := re.search(r"Page (\d+)<", html):
        with Path(os.environ["CALLS"]).open("a") as calls:
            print(page[1], os.getpid(), os.environ["PYTHONHASHSEED"], file=calls)
        while page[1] == "5" and Path(os.environ["HOLD"]).exists():
            time.sleep(0.02)
    return perfect(html)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
