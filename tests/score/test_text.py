import pytest

from pithbench.score import text_digest, tokens, word_f1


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
