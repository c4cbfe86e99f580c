"""Of an issue, or a discussion that does not call itself a forum, only one post is kept."""

import re
from typing import Final

from ..dom.tree import holders
from ..extract.attempt import Attempt, Hooks
from ._evidence import find_all, headlines
from ._posts import find_named_posts, find_posts, reads_as_thread
from ._words import dialog_word
from .thread import KEEPING_POSTS, keep_posts, may_be_thread

# No story has such an address. A magazine's "/issues/12" has no project's name before it.
_TRACKER_ADDRESS: Final = re.compile(
    r"//[^/]+/[^/]+/[^?#]*[^/]/(?:issues|pulls?|pull-requests|merge_requests)/\d+(?:[/?#]|\Z)"
    r"|show_bug\.cgi|bugreport\.cgi|/\+bug/\d|/browse/[A-Z]+-\d|/r/\w+/comments/|/item\?id=\d"
    r"|[?;&]topic=\d"
)
_DISCUSSION_ADDRESS: Final = re.compile(
    r"/(?:issues?|bugs?|tickets?|post|topics?|comments)/\d+/?(?:[?#]|\Z)|/s/[a-z0-9]{6}/"
    r"|//bbs\.|/(?:bbs|foro|thread-\d|showtopic)|mod=viewthread|read\.php\?tid="
)
_TRACKER_TITLE: Final = re.compile(
    r"(?:issue|pull request|discussion|bug|ticket) ?[#!]\d|\([#!]\d+\) · ", re.IGNORECASE
)


def _keep_only_posts(attempt: Attempt) -> None:
    claims = attempt.page.claims
    address = claims.address[:1000]
    is_sure = _TRACKER_ADDRESS.search(address) or _TRACKER_TITLE.search(" ".join(claims.titles))
    is_likely = is_sure or _DISCUSSION_ADDRESS.search(address)
    if not attempt.is_story or not (is_likely or may_be_thread(claims)):
        return
    titles = find_all(headlines(attempt), attempt)
    # Drupal wraps the whole page in an element named as a dialog, where no posts are looked for.
    for wrapper in holders(titles):
        if dialog_word(wrapper.names):
            wrapper.names = ""
    if not is_likely:
        return
    # A blog's post may have such an address or title too, and says when it was published.
    if attempt.page.metadata.published_time and not _TRACKER_ADDRESS.search(address):
        return
    thread = find_named_posts(attempt.body, titles) or find_posts(attempt.body, titles)
    if thread is not None and (is_sure or reads_as_thread(thread)):
        keep_posts(thread, attempt)


HOOKS = Hooks(begin=(_keep_only_posts,)) + KEEPING_POSTS
