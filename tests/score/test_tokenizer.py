import pytest
from tokenizers import Tokenizer, Truncation, models, pre_tokenizers

from pithbench import InputError
from pithbench.score import label_page, load_tokenizer, score_output, signatures
from pithbench_corpora import Gold

ARTICLE = "The moon pulls the sea twice a day."
LABELS = label_page(Gold(ARTICLE), f"<nav>Sign up for our weekly letter</nav><p>{ARTICLE}")


@pytest.fixture
def by_spaces(tmp_path):
    model = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    model.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    model.truncation = Truncation(max_length=2)
    model.save(str(tmp_path / "tokenizer.json"))
    return tmp_path / "tokenizer.json"


def test_gpt2_counts_the_output_as_it_is_given():
    markdown = "# Hello, [world](https://example.org)"
    model = Tokenizer.from_pretrained("openai-community/gpt2").compile()
    tokenizer = load_tokenizer("openai-community/gpt2")
    counts = score_output(LABELS, markdown, True, tokenizer=tokenizer).counts
    assert counts["tokens"] == [len(model.encode(markdown).ids)]
    assert "|tokenizer:openai-community/gpt2@" in signatures(["tokens"], False, tokenizer)["tokens"]


@pytest.mark.parametrize(
    ("output", "markdown", "counts"),
    [
        (ARTICLE, False, [0, 8]),
        (f"Sign up for our weekly letter\n{ARTICLE}", False, [6, 14]),
        (f'{ARTICLE}\n\n- [Sign up for our weekly letter](/a "b c")\n\n## sea', True, [9, 19]),
        ("", False, [0, 0]),
    ],
)
def test_markup_is_boilerplate_with_its_words(by_spaces, output, markdown, counts):
    score = score_output(LABELS, output, markdown, tokenizer=load_tokenizer(by_spaces))
    assert score.counts["boilerplate-tokens"] == counts


def test_the_signature_names_the_file_but_not_its_folder(by_spaces):
    chosen = signatures(["tokens"], tokenizer=load_tokenizer(by_spaces))
    assert chosen["boilerplate-tokens"].startswith(
        "boilerplate-tokens|v1|tokenizer:tokenizer.json@"
    )
    assert load_tokenizer(by_spaces.parent).digest == load_tokenizer(by_spaces).digest


@pytest.mark.parametrize("content", [None, b"", b"{}", b"\xff\x00"])
def test_a_tokenizer_that_cannot_be_had_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "mine.json").write_bytes(content)
    with pytest.raises(InputError, match=r"mine\.json"):
        load_tokenizer(tmp_path / "mine.json")
