"""Of a forum thread, one post is taken, and its replies are removed as readers' comments."""

import re

from selectolax.lexbor import LexborHTMLParser

from ..dom.jstext import normalize
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Selection
from ..extract.verdict import Verdict
from ._evidence import surviving
from ._posts import find_posts
from ._words import word_finder

_MIN_QUOTED_LENGTH = 30
_QUOTE_LEVELS = 8

_THREAD_TYPE = re.compile("DiscussionForumPosting|QAPage")
_THREAD_ADDRESS = re.compile(
    r"//(forums?|community|discuss\w*|boards?)\.|/(forums?|threads?|t|questions|discussions?)/"
    r"|show(thread|topic)|viewtopic|/topic/\d"
)
_thread_word = word_finder("forums?|thread|viewtopic|discussion")
_signature_word = word_finder("signature[a-z]*")
# JSON-LD is gone by the time of an attempt, so what it says is left on the root.
_MARK = "data-pithbench-thread"

_POST = Verdict("thread", "a post of a thread")
_QUOTATION = Verdict("thread", "a quotation of an earlier post")
_SIGNATURE = Verdict("thread", "a signature under a post")
_NO_POST = Verdict("thread", "outside the posts of a thread")


def _mark_thread(document: LexborHTMLParser) -> None:
    types = [node.text() for node in document.css('script[type="application/ld+json"]')]
    types += [node.attrs.get("itemtype") or "" for node in document.css("[itemtype]")]
    links = [node.attrs.get("href") or "" for node in document.css("link[rel=canonical]")]
    is_thread = any(map(_THREAD_TYPE.search, types)) or any(map(_THREAD_ADDRESS.search, links))
    if is_thread and document.root is not None:
        document.root.attrs[_MARK] = ""


def _is_thread(attempt: Attempt) -> bool:
    return bool(
        any(_MARK in root.attrs for root in attempt.body.ancestors())
        or _THREAD_ADDRESS.search(attempt.page.url or "")
        or _thread_word(attempt.body.names)
    )


def _keep_only_posts(attempt: Attempt) -> None:
    """Move each post into a plain wrapper, out of those named "comment" or "reply"."""
    if not _is_thread(attempt) or not (posts := find_posts(attempt.body)):
        return
    attempt.note(attempt.body, _NO_POST, kept=False)
    for post in posts:
        attempt.note(post, _POST, kept=True)
        post.replace_by("")
        post.tag, post.attrs, post.classes = "div", {}, ""
    attempt.body.dismantle()
    attempt.body.adopt([Element("section").adopt([post]) for post in posts])
    attempt.is_story = False
    attempt.memo[_keep_only_posts] = True


def _has_posts(attempt: Attempt) -> bool:
    return _keep_only_posts in attempt.memo


def _select(selection: Selection, attempt: Attempt) -> Selection:
    return dict.fromkeys(attempt.body.elements(), _POST) if _has_posts(attempt) else selection


def _remove_repeats(attempt: Attempt) -> None:
    """Remove quotations of what an earlier post said."""
    if not _has_posts(attempt):
        return
    said: set[str] = set()
    for element in surviving(attempt):
        if element.parent is None:
            continue
        texts = {normalize(node) for node in element.children if isinstance(node, str)}
        if element.tag == "blockquote" and not element.is_within("blockquote", _QUOTE_LEVELS):
            inside = (node for one in (element, *element.descendants()) for node in one.children)
            if any(isinstance(node, str) and normalize(node) in said for node in inside):
                attempt.discard(element, _QUOTATION)
        said |= {text for text in texts if len(text) >= _MIN_QUOTED_LENGTH}


def _reject_signature(element: Element, attempt: Attempt) -> Verdict | None:
    return _SIGNATURE if _has_posts(attempt) and _signature_word(element.names) else None


def _settle(attempt: Attempt) -> bool:
    return _has_posts(attempt) and attempt.length > 0


HOOKS = Hooks(
    prepare=(_mark_thread,),
    begin=(_keep_only_posts,),
    reject=(_reject_signature,),
    select=(_select,),
    trim=(_remove_repeats,),
    settle=(_settle,),
)
