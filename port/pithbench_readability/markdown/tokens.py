"""What a tree is reduced to before it is written: a flat list of plain text and these tokens."""

from typing import Final, final

# Within a line.
MARKUP: Final = 0  # Finished Markdown.
CODE: Final = 1
EMPHASIS: Final = 2  # Its text is the mark.
LINK: Final = 3  # Its text is the address.
END_SPAN: Final = 4  # Of the last emphasis or link.
BREAK: Final = 5
# Each of these ends a line.
END_PARAGRAPH: Final = 6
END_HEADING: Final = 7  # Its text is the mark.
END_CELL: Final = 8
END_ROW: Final = 9
END_TABLE: Final = 10
BLOCK: Final = 11  # Finished Markdown.
QUOTE: Final = 12
BULLETS: Final = 13
COUNT_UP: Final = 14  # Its text is the first number, if the page states one.
COUNT_DOWN: Final = 15
ITEM: Final = 16  # Its text is the item's number, if the page states one.
END_CONTAINER: Final = 17  # Of the last quotation, list or item.
TASK: Final = 18  # Its text is the box.


@final
class Token:
    def __init__(self, kind: int, text: str = "") -> None:
        self.kind = kind
        self.text = text
