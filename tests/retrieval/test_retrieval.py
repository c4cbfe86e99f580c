"""A small manual, searched through stored outputs that each have one known fault."""

import json
import pickle
import random

import pytest

import pithbench
from pithbench.provenance import reproduce
from pithbench.retrieval.answers import AnswerFinder, answer_words
from pithbench.retrieval.chunks import cut
from pithbench.retrieval.queries import Queries, Query, read_queries
from pithbench_corpora import CorpusError

PAGES = 24
MENU = "Subscribe to our newsletter and follow every setting of the product on all channels."


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def answer(number):
    return f"The setting knob{number} waits {number + 7} seconds before it gives up."


def gold(number):
    draw = random.Random(number)
    filler = [" ".join(f"w{draw.randrange(400)}" for _ in range(12)) + "." for _ in range(30)]
    return "\n".join([*filler[:number], answer(number), *filler[number:]])


OUTPUTS = {
    "gold": gold,
    "cut": lambda n: gold(n).replace(answer(n), f"The setting knob{n} waits."),
    "leaky": lambda n: f"{MENU}\n{gold(n)}",
    "repeated": lambda n: f"{MENU}\n" + f"{gold(n)}\n" * 3,
    "padded": lambda n: f"{MENU}\n{gold(n)}\n" + " ".join(f"pad{i}." for i in range(300)),
}


def corpus(folder, name="pages.jsonl", with_gold=True, order=1):
    pages = [
        {
            "id": f"p{n}",
            "html": f"<nav>{MENU}</nav><main><p>" + gold(n).replace("\n", "<p>") + "</main>",
            "text": gold(n) if with_gold else None,
        }
        for n in range(PAGES)
    ]
    return write(folder / name, pages[::order])


def saved(folder, name):
    rows = [{"id": f"p{n}", "text": OUTPUTS[name](n)} for n in range(PAGES)]
    return f"saved:{write(folder / f'{name}.jsonl', rows)}"


class Notes(pithbench.Observer):
    def __init__(self):
        self.said = []

    def notify(self, message):
        self.said.append(message)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retrieval")
    asked = [
        {"question": f"How long does knob{n} wait?", "answer": answer(n)} for n in range(PAGES)
    ]
    asked[0]["question"] = "Qual é o prazo?"
    write(folder / "q.jsonl", [*asked, {"question": "Who won?", "answer": "Nobody won at all."}])
    return folder


@pytest.fixture(scope="module")
def run(folder):
    specs, notes = [saved(folder, name) for name in OUTPUTS], Notes()
    options = {"queries": folder / "q.jsonl", "repeat": 1, "jobs": 1, "observer": notes}
    return pithbench.run(corpus(folder), specs, out=folder / "run", **options), notes.said


def figures(run, metric):
    rows = pithbench.summarize(run).rows
    return {
        row["extractor"].rpartition("/")[2].removesuffix(".jsonl"): row["metrics"][metric]["value"]
        for row in rows
    }


def test_the_gold_scores_high_and_nothing_without_its_answers(run):
    recall = figures(run[0], "answer-recall")
    assert recall["gold"] == pytest.approx(23 / 24)
    assert recall["cut"] == 0


def test_neither_repeating_nor_padding_gains(run):
    recall, leak = figures(run[0], "answer-recall"), figures(run[0], "retrieved-leak")
    assert recall["repeated"] == recall["leaky"] >= recall["padded"]
    assert leak["gold"] == 0 < leak["leaky"] == leak["repeated"] < leak["padded"]


def test_a_query_whose_answer_is_in_no_page_is_named_and_left_out(run):
    assert any("left out 1 of 25 queries" in said and "Who won?" in said for said in run[1])


def test_the_report_tells_a_lost_answer_from_a_missed_one(run):
    table = pithbench.summarize(run[0]).render("markdown", tables=["queries"])
    heading, *rows = [line.split(" | ") for line in table.splitlines() if line.startswith("|")]
    at = {name: next(i for i, c in enumerate(heading) if f"{name}.jsonl" in c) for name in OUTPUTS}
    fates = {row[0].strip("| "): [row[at[n]].strip("| ") for n in ("gold", "cut")] for row in rows}
    assert fates["Qual é o prazo?"] == ["missed", "lost"]
    assert fates["How long does knob3 wait?"] == ["found", "lost"]
    assert "| Who won? | in no page |" in table


def test_a_baseline_gates_retrieval_and_holds_no_text(run, folder):
    baseline = pithbench.save_baseline(run[0], folder / "baseline").path
    stored = "".join(path.read_text() for path in baseline.rglob("*") if path.is_file())
    assert "knob" not in stored
    assert str(folder) not in stored

    base, new = f"{baseline}:saved:{folder}/gold.jsonl", f"{run[0].path}:saved:{folder}/cut.jsonl"
    assert "answer-recall" in str(pithbench.compare(base, new).violations)


def test_without_gold_the_verdict_rests_on_the_queries(folder):
    pages = corpus(folder, "bare.jsonl", with_gold=False, order=-1)
    specs = [saved(folder, "cut"), saved(folder, "gold")]
    bare = pithbench.run(pages, specs, out=folder / "bare", repeat=1, jobs=1)
    scored = pithbench.rescore(bare.path, queries=folder / "q.jsonl", chunk_words=50, jobs=1)

    best, other = pithbench.summarize(scored).rows
    assert (best["extractor"], best["standing"], other["standing"]) == (specs[1], "best", "behind")
    assert "chunk:50|budget:1000" in best["metrics"]["answer-recall"]["signature"]
    assert "retrieved-leak" not in best["metrics"]
    assert "--chunk-words 50" in scored.manifest.command

    reproduce(scored.path, out=folder / "again", yes=True)
    assert pithbench.load(folder / "again").manifest.metrics == scored.manifest.metrics


def test_chinese_japanese_and_korean_are_searched(tmp_path):
    facts = {
        "渡轮几点开航？": "渡轮每天早上七点从北码头开航。",
        "図書館の休館日はいつですか": "市立図書館は毎週月曜日が休館日です。",
        "박물관 입장료 얼마": "박물관의 입장료는 어른이 오천원입니다.",
    }
    others = [
        "轮到他点菜，几个人渡过了难关，航空公司开会。",
        "館長は図を書いて休日を過ごした。",
        "공원은 무료",
    ]
    texts = enumerate([*others, *facts.values()])
    pages = write(tmp_path / "p.jsonl", [{"id": n, "html": f"<p>{text}"} for n, text in texts])
    asked = write(tmp_path / "q.jsonl", [{"question": q, "answer": a} for q, a in facts.items()])
    one_chunk = {"chunk_words": 20, "budget_words": 20, "repeat": 1, "jobs": 1}
    run = pithbench.run(pages, "all-text", out=tmp_path / "run", queries=asked, **one_chunk)
    assert figures(run, "answer-recall") == {"all-text": 1}
    assert "There are none." in pithbench.summarize(run).render("text", tables=["queries"])


def test_a_long_question_without_spaces_is_shown_by_its_start():
    assert Query("渡轮" * 50, "七点").short_question == "渡轮" * 35 + "…"


def test_queries_that_are_sent_again_are_not_prepared_again(folder):
    sent = pickle.dumps(Queries(read_queries(folder / "q.jsonl")))
    assert pickle.loads(sent).finder is pickle.loads(sent).finder


@pytest.mark.parametrize(
    ("answer", "text", "held"),
    [
        ("42", "It holds 42 rows.", True),
        ("42", "It holds 1420 rows, or 4 2.", False),
        ("The WEIR was built[3] in 1902, of stone", "the weir was built in 1902 of stone.", True),
        ("Open the lid. Pour the water in.", "1. Open the lid.\n2. Pour the water in.", True),
        ("The default limit is 30 seconds", "The default limit is 60 seconds", False),
    ],
)
def test_an_answer_is_matched_by_its_letters(answer, text, held):
    found = AnswerFinder(["other words", answer]).held_by(answer_words(text))
    assert found == ({1} if held else set())


@pytest.mark.parametrize("size", range(1, 14))
def test_no_cut_loses_an_answer(size):
    text = "One two three. Four five six seven. Eight nine ten eleven twelve."
    chunks = cut(text, size, {0: "sixseveneightnine"})
    assert [word for chunk in chunks for word in chunk.words] == answer_words(text)
    assert max(len(chunk.words) for chunk in chunks) <= size
    (holder,) = [chunk for chunk in chunks if chunk.answers]
    assert "eight" in holder.words


@pytest.mark.parametrize("word", ["None", "null", "NA", "NaN"])
def test_a_word_for_nothing_is_an_answer_in_csv_but_a_row_of_them_is_empty(tmp_path, word):
    (sheet := tmp_path / "q.csv").write_text(f"question,answer\nDefault?,{word}\n{word},{word}\n")
    assert read_queries(sheet) == (Query("Default?", word),)


def test_queries_are_read_as_a_spreadsheet_saves_them(tmp_path):
    rows = [{"question": "Où?", "answer": "Là; ici"}, {"question": "How many?", "answer": 42}]
    sheet = tmp_path / "Q.CSV"
    sheet.write_bytes('Answer;Question\r\n42;How many?\r\n;\r\n"Là; ici";Où?\r\n'.encode("utf-16"))
    assert read_queries(sheet) == read_queries(write(tmp_path / "q.jsonl", rows + rows))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"question": "Why?", "answer": " "}, "line 1.* no answer"),
        ({"question": "Why?", "answer": ["So.", "Thus."]}, "line 1.*one passage"),
        ({"question": "Why?", "answer": "so " * 7000}, "more than 20,000 characters"),
        ({"prompt": "Why?", "answer": "So."}, "question"),
    ],
)
def test_a_bad_query_is_refused_with_its_cause(tmp_path, row, cause):
    with pytest.raises((pithbench.InputError, CorpusError), match=cause):
        read_queries(write(tmp_path / "q.jsonl", [row]))
