"""Find installed fonts for the characters that matplotlib's own font lacks, such as Chinese."""

from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

OWN_FONT = "DejaVu Sans"


def fit_fonts(figure: Figure) -> tuple[bool, str]:
    """Give each text the fonts it needs. Say whether any did, and which characters have none."""
    borrowed, undrawable = False, dict[str, None]()
    for text in figure.findobj(Text):
        families = {char: _family_for(char) for char in text.get_text() if not char.isascii()}
        undrawable |= {char: None for char, family in families.items() if family is None}
        if others := sorted(set(filter(None, families.values())) - {OWN_FONT}):
            text.set_fontfamily([OWN_FONT, *others, "sans-serif"])
            borrowed = True
    return borrowed, "".join(undrawable)


@cache
def _family_for(char: str) -> str | None:
    if font_manager.get_font(font_manager.findfont(OWN_FONT)).get_char_index(ord(char)):
        return OWN_FONT
    for path in _installed():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # A font of bitmaps, such as emoji, or a damaged one.
            continue
        if font.scalable and font.get_char_index(ord(char)):
            # Matplotlib's own list is from its first start, and lacks what was installed since.
            font_manager.fontManager.addfont(path)
            return font.family_name
    return None


@cache
def _installed() -> list[str]:
    """Plain faces first. A font of last resort claims every character, and draws a box."""

    def preference(path: str) -> tuple[bool, bool, bool, str]:
        name = Path(path).name.lower()
        styled = any(style in name for style in ("bold", "italic", "oblique", "light", "black"))
        return styled, "cjk" not in name, "sans" not in name, path

    found = (path for path in font_manager.findSystemFonts() if "lastresort" not in path.lower())
    return sorted(found, key=preference)
