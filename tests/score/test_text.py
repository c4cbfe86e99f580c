import re
import sys
import unicodedata

import pytest
import regex

from pithbench.score import text_digest, tokens, word_f1
from pithbench.score.text import WORD_PATTERN, has_plain_tokens, plain_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's 3.5 snake_case!", ["it", "s", "3", "5", "snake_case"]),
        ("STRASSE Straße ﬁn Ｗｉｄｅ", ["strasse", "strasse", "fin", "wide"]),
        ("cafe\u0301 café", ["café", "café"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("新款iPhone手机。", ["新", "款", "iphone", "手", "机"]),
        ("コーヒーを", ["コ", "ー", "ヒ", "ー", "を"]),
        ("กินดี", ["กิ", "น", "ดี"]),
        ("한국어 단어", ["한국어", "단어"]),
        ("Donau\u00addampfer", ["donaudampfer"]),
        ("❤\ufe0f \x00 \ud800", []),
    ],
)
def test_tokens(text, words):
    assert tokens(text) == words


def test_digest_ignores_whitespace_only():
    assert text_digest("a b\n") == text_digest("ab") != text_digest("aB")
    assert text_digest("\ud800") != text_digest("")


def test_word_f1_counts_repeats():
    assert word_f1("a a b", "a c") == pytest.approx(2 / 5)
    assert word_f1("", "") == 1
    assert word_f1("", "a") == 0


def test_fast_paths_agree_with_the_patterns_on_every_character():
    characters = [c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c) != "Cn"]
    text = "a".join(characters)
    assert plain_words(text) == re.findall(r"\w+", text)
    word = regex.compile(WORD_PATTERN, regex.V1)
    for character in characters:
        text = unicodedata.normalize("NFKC", f"1{character}1").casefold()
        if character not in "\u00ad\u200c\u200d\u2060":
            assert tokens(f"1{character}1") == word.findall(text), ascii(character)


@pytest.mark.parametrize(
    "text",
    ["It\u2019s Été…\xa0now", "Straße", "ΟΔΟΣ", "ﬁt", "so\xadft", "e\u0301", "İz", "日本", "x²"],
)
def test_only_texts_whose_tokens_are_plain_are_said_to_have_such(text):
    assert has_plain_tokens(text) == (tokens(text) == plain_words(text.lower())) == ("now" in text)
