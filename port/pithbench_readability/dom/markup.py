"""What a tree holds that is neither an element nor text."""

from __future__ import annotations


class Markup(str):
    """A comment or the content of a template: empty as text, but part of the HTML."""

    __slots__ = ("html",)
    html: str

    def __new__(cls, html: str) -> Markup:
        markup = super().__new__(cls)
        markup.html = html
        return markup
