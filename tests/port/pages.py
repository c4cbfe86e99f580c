"""Small pages for the port's tests."""

from pithbench_readability import parse

SENTENCE = "The keeper opens the lock at dawn, and the barges wait their turn below the gate. "


def prose(mark, sentences=3):
    return f"<p>{mark}. {SENTENCE * sentences}</p>"


STORY = "".join(prose(mark) for mark in ("First", "Second", "Third", "Fourth"))


def page(body, head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def story_with(extra):
    return page(f"<article>{STORY}{extra}</article>")


def amid_story(extra):
    return page(f"<article>{STORY}{extra}{STORY}</article>")


def text_of(html, **options):
    article = parse(html, **options)
    return article.text_content if article else None
