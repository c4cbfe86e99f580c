"""No extractor: it answers with the language of a page, for the extractors that take one."""

import turbohtml
from turbohtml.detect import LanguageDetection, detect_language

from ..driver import Driver, Output, Page, Setup

# A wrong language costs an extractor the whole page, so a doubtful one is not passed on.
OPTIONS = LanguageDetection(threshold=0.5)
# Shorter lines are mostly menus, which are often in another language than the prose.
MIN_PROSE_CHARS = 80


def load(setup: Setup) -> Driver:
    return Driver(_detect, warm_up=False)


def _detect(page: Page) -> Output:
    document = turbohtml.parse(page.html, positions=False)
    document.remove("pre, code, script, style, template")
    text = document.to_text()
    prose = "\n".join(line for line in text.split("\n") if len(line) >= MIN_PROSE_CHARS)
    # What a page declares is often a template's default, so it counts only where prose cannot.
    declared = str(document.xpath("string(/html/@lang)"))
    found = detect_language(prose, OPTIONS).language or declared
    return Output(found or detect_language(text, OPTIONS).language)
