"""Of a forum thread, one post is taken, and its replies are removed as readers' comments."""

import re
from typing import Final

from ..dom.jstext import normalize
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Kind, Rejection, Selection
from ..extract.verdict import Verdict
from ..metadata.claims import Claims
from ._evidence import find_all, headlines, surviving
from ._posts import Thread, find_posts, opening_post, reads_as_thread
from ._prose import FAR, FEW_WORDS
from ._words import word_finder

_THREAD_MARK: Final = re.compile(
    "DiscussionForumPosting|QAPage|^(?:Discourse|vBulletin|phpBB|MyBB)"
)
_THREAD_ADDRESS: Final = re.compile(
    r"//(forums?|community|discuss\w*|boards?)\.|/(forums?|threads?|t|questions|discussions?)/"
    r"|show(thread|topic)|viewtopic|/topic/\d"
)
_signature_word: Final = word_finder("signature[a-z]*|comments")

_POST: Final = Verdict("thread", "a post of a thread")
_QUOTATION: Final = Verdict("thread", "a quotation of an earlier post")
_SIGNATURE: Final = Verdict("thread", "a signature or remarks under a post")
_NO_POST: Final = Verdict("thread", "outside the posts of a thread")


def _is_declared(claims: Claims) -> bool:
    types = [str(item.get("@type")) for item in claims.items]
    types += [kind for _, kind in claims.typed]
    return any(map(_THREAD_MARK.search, types + claims.meta("generator")))


def may_be_thread(claims: Claims) -> bool:
    return _is_declared(claims) or _THREAD_ADDRESS.search(claims.address) is not None


def _keep_only_posts(attempt: Attempt) -> None:
    if not attempt.is_story or not may_be_thread(attempt.page.claims):
        return
    thread = find_posts(attempt.body, find_all(headlines(attempt), attempt))
    if thread is not None and (_is_declared(attempt.page.claims) or reads_as_thread(thread)):
        keep_posts(thread, attempt)


def keep_posts(thread: Thread, attempt: Attempt) -> None:
    """Move each post into a plain wrapper, out of those named "comment" or "reply"."""
    posts = [*opening_post(thread), *thread.posts]
    attempt.note(attempt.body, _NO_POST, kept=False)
    for post in posts:
        attempt.note(post, _POST, kept=True)
        post.replace_by("")
        post.tag, post.attrs, post.classes, post.names = "div", {}, "", ""
    attempt.body.dismantle()
    attempt.body.adopt([Element("section").adopt([post]) for post in posts])
    attempt.kind = Kind.THREAD


def _select(selection: Selection, attempt: Attempt) -> Selection:
    is_thread = attempt.kind is Kind.THREAD
    return dict.fromkeys(attempt.body.elements(), _POST) if is_thread else selection


def _remove_repeats(attempt: Attempt) -> None:
    """Remove quotations of what an earlier post said."""
    said: set[str] = set()
    for element in surviving(attempt) if attempt.kind is Kind.THREAD else ():
        if element.parent is None:
            continue
        texts = {normalize(node) for node in element.children if isinstance(node, str)}
        if _is_quotation(element):
            inside = (node for one in (element, *element.descendants()) for node in one.children)
            if any(isinstance(node, str) and normalize(node) in said for node in inside):
                attempt.discard(element, _QUOTATION)
        said |= {text for text in texts if len(text) >= FEW_WORDS}


def _is_quotation(element: Element) -> bool:
    """Some forums set every post in a <blockquote>."""
    is_outermost = element.tag == "blockquote" and not element.is_within("blockquote", FAR)
    return is_outermost and "postcontent" not in element.classes


def _reject_signature(element: Element, attempt: Attempt) -> Verdict | None:
    return _SIGNATURE if attempt.kind is Kind.THREAD and _signature_word(element.names) else None


def _settle(attempt: Attempt) -> bool:
    return attempt.kind is Kind.THREAD and attempt.length > 0


# Each repair that calls `keep_posts` adds these to its own.
KEEPING_POSTS = Hooks(
    reject=(Rejection("signature|comments", _reject_signature),),
    select=(_select,),
    trim=(_remove_repeats,),
    settle=(_settle,),
)
HOOKS = Hooks(begin=(_keep_only_posts,)) + KEEPING_POSTS
