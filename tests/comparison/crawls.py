"""A crawl of several sites without gold, and extractors that go wrong on it."""

import random
import re

PAGES = 6
WALL = "We and our partners store cookies on your device to measure and personalise what you see. "


def prose(seed, words):
    rng = random.Random(seed)
    return " ".join(f"w{rng.randrange(5000)}" for _ in range(words))


def body(site, number):
    parts = [f"<p>{prose(f'{site}{number}{n}', 30 + number)}</p>" for n in range(6)]
    return f"<h2>On {number}</h2>{''.join(parts)}<pre>run({number})</pre><h2>End</h2>"


def record(site, number, html=None, **fields):
    url = f"https://{site}.example.org/{number}"
    return {"id": f"{site}-{number}", "url": url, "html": html or body(site, number)} | fields


def markdown(html):
    html = re.sub("<pre>(.*?)</pre>", r"```\n\1\n```\n\n", html).replace("<h2>", "## ")
    return re.sub("<.*?>", "", re.sub("</p>|</h2>", "\n\n", re.sub("<aside>.*?</aside>", "", html)))


def unsteady(html, every=1):
    """Each page is a number, and repeats differ on every so many."""
    return html if int(html) % every else f"{html} {random.random()}"


def faulty(html, fault=""):
    text = markdown(html)
    is_one = "On 2<" in html and prose("a20", 32) in html
    return {
        "": text,
        "empty": "",
        "empty-page": "" if is_one else text,
        "cut-page": text[:300] if is_one else text,
        "garbled": text.replace("w", "x"),
        "flat": text.replace("## ", "").replace("```", ""),
        "no-code": text.replace("```", ""),
        "trimmed": text.removesuffix("## End\n\n"),
    }[fault]
