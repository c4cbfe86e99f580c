"""Pages of a made-up news site, and of a manual."""

import random
from collections import namedtuple

WORDS = "harbour orchard glacier library bakery railway meadow foundry river tower market".split()  # noqa: SIM905
MENU = "<nav><a href='/'>Front page</a> <a href='/sport'>All the sport and the weather</a></nav>"
PLEA = "Subscribe to our newsletter and never miss a story from the valley again"

Known = namedtuple("Known", "html gold outputs", defaults=[None, ()])


def sentences(seed, count):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=14)).capitalize() + "." for _ in range(count)]


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def news(number, box='class="css-1x2y3z story"'):
    """Of its three extractors, all keep the plea and one the comments."""
    story, comments = sentences(number, 6), sentences(f"comments {number}", 4)
    html = f"""<!doctype html><body><div id="masthead">{MENU}</div><div class="columns">
    <div id="post-{1000 + number}" {box}>{paragraphs(story)}<p class="plea">{PLEA}</p></div>
    <div class="comments">{paragraphs(comments)}</div></div><div class="legal">All rights kept"""
    outputs = [[*story, PLEA], [*story[1:], PLEA], [*story, PLEA, *comments]]
    return Known(html, "\n".join(story), ["\n".join(lines) for lines in outputs])


def manual(number):
    """All its extractors lose the note. Its `div.story` is no content."""
    before, note, after = (sentences(f"{part} {number}", 3) for part in "abc")
    html = f"""<!doctype html><body><div class="toolbar">{MENU}</div>
    <div class="story">Read how others have used this manual</div><div class="sheet">
    <div role="main" class="text"><h2>Usage<a class="anchor" href="#usage">¶</a></h2>
    {paragraphs(before)}<div class="note">{paragraphs(note)}</div>{paragraphs(after)}</div></div>
    <div class="imprint">Built from the sources every night</div>"""
    return Known(
        html, "\n".join(["Usage", *before, *note, *after]), ["\n".join(before + after)] * 3
    )
