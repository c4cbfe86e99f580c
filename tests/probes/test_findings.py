"""What the probes show about Readability, asserted for the port and for the original."""

import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import replace

import pytest

from pithbench.probes.bisection import spans
from pithbench.probes.catalog import PROBES
from pithbench.probes.experiments import Setting
from pithbench.probes.prober import Prober
from pithbench.probes.trial import score_record
from pithbench_adapters import Limits, Worker, prepare
from pithbench_corpora import open_corpus
from pithbench_readability import is_probably_readerable

EXPERIMENTS = {e.name: e for probe in PROBES.values() for e in probe.experiments}


@contextmanager
def lab_for(spec):
    extractor = prepare(spec)
    with Worker(extractor) as worker:
        yield Prober(extractor, worker, Limits(), "stopwords")


@pytest.fixture(
    scope="module", params=["readability", pytest.param("readability-js", marks=pytest.mark.node)]
)
def prober(request):
    with lab_for(request.param) as prober:
        yield prober


def trials(prober, name, **changes):
    return [
        score_record(record) for record in prober.measure(replace(EXPERIMENTS[name], **changes))
    ]


def blocks(prober, name):
    """For each page: article blocks kept, article blocks, and the blocks leaked."""
    return {trial.page: (trial.kept, trial.article, trial.leaked) for trial in trials(prober, name)}


def flips(prober, name, **changes):
    """The first outcome, then each later one after the place where it starts."""
    first, *rest = spans(EXPERIMENTS[name], trials(prober, name, **changes))
    return [first.outcome, *(part for span in rest for part in (span.first, span.outcome))]


def texts(found):
    pages = {}
    for trial in found:
        pages.setdefault(trial.page, []).append(trial.reply.text)
    return pages


def test_only_the_neutral_promo_leaks_from_an_ordinary_page(prober):
    assert blocks(prober, "furniture")["news-site"] == (5, 5, ["promo"])


def test_a_promo_is_dropped_from_link_density_one_quarter(prober):
    assert [(round(t.values["link_density"], 3), t.leaked) for t in trials(prober, "promo")] == [
        (0.143, ["promo"]),
        (0.278, []),
    ]
    swept = trials(prober, "link-density")
    leaked, dropped = spans(EXPERIMENTS["link-density"], swept)
    assert (leaked.outcome, leaked.last, dropped.first) == ("leaked", 0.245, 0.25)
    assert {trial.kept for trial in swept} == {4}


def test_a_short_line_needs_a_full_stop_and_one_of_80_characters_never_leaks(prober):
    assert blocks(prober, "line") == {
        "line-with-stop": (4, 4, ["promo"]),
        "line-no-stop": (4, 4, []),
    }
    assert flips(prober, "line-no-stop") == ["dropped", 81, "leaked"]
    assert flips(prober, "line-with-stop") == ["leaked", 80, "dropped", 81, "leaked"]


def test_char_threshold_matters_only_where_a_retry_can_bring_furniture_back(prober):
    pages = {
        (name, page): shape
        for name in ("threshold-bare", "threshold-furnished")
        for page, shape in EXPERIMENTS[name].pages.items()
    }
    named = {" ".join(key): shape for key, shape in pages.items()}
    found = texts(trials(prober, "threshold-bare", pages=named))
    assert all(len(outputs) == 3 and all(outputs) for outputs in found.values())
    assert [page for page, outputs in found.items() if len(set(outputs)) > 1] == [
        f"threshold-furnished body-{length}" for length in (300, 450, 700)
    ]


def test_a_page_without_an_article_gives_its_navigation(prober):
    assert blocks(prober, "no-article") == {"no-article": (0, 0, ["navigation", "blurb"])}


def test_semantic_tags_matter_only_for_a_footer_of_prose(prober):
    assert list(blocks(prober, "tags-links").values()) == [(4, 4, []), (4, 4, [])]
    assert list(blocks(prober, "tags-prose").values()) == [(4, 4, []), (4, 4, ["footer"])]


def test_tables_code_captions_and_short_lines_are_kept(prober):
    assert blocks(prober, "mixed") == {"mixed-content": (8, 8, [])}


def test_the_predictor_refuses_articles_that_are_extracted_whole(prober):
    refused = trials(prober, "refused", settings=[Setting()])
    assert [(trial.reply.readerable, trial.lost) for trial in refused] == [(False, [])] * 3
    assert flips(prober, "predictor-one") == ["not readerable", 541, "readerable"]
    assert flips(prober, "predictor-ten") == ["not readerable", 145, "readerable"]


def port_verdicts(pages):
    options = ({"min_content_length": 40}, {"min_score": 1})
    return [[is_probably_readerable(html, **each) for each in options] for html in pages]


def original_verdicts(pages):
    script = """
    const { isProbablyReaderable } = require("@mozilla/readability");
    const { JSDOM } = require("jsdom");
    const verdicts = (html) => [{ minContentLength: 40 }, { minScore: 1 }].map(
      (options) => isProbablyReaderable(new JSDOM(html).window.document, options));
    console.log(JSON.stringify(JSON.parse(process.argv[1]).map(verdicts)));
    """
    modules = f"{prepare('readability-js').environment.folder}/node_modules"
    command = ["node", "-e", script, json.dumps(pages)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"NODE_PATH": modules}))


@pytest.mark.parametrize(
    "verdicts", [port_verdicts, pytest.param(original_verdicts, marks=pytest.mark.node)]
)
def test_which_option_helps_the_predictor(verdicts):
    pack = {page.id: page.read() for page in open_corpus("fixtures").pages()}
    pages = [pack[name] for name in ("list-only", "short-paragraphs", "body-408")]
    assert verdicts(pages) == [[False, False], [True, False], [False, True]]


def test_a_malformed_twin_gives_the_same_blocks(prober):
    assert list(blocks(prober, "twins").values()) == [(3, 3, []), (3, 3, [])]


def test_every_fixture_is_kept_whole_and_the_same_in_three_processes(prober):
    repeats = trials(prober, "repeats")
    assert not any(trial.lost for trial in repeats)
    assert {(len(outputs), len(set(outputs))) for outputs in texts(repeats).values()} == {(3, 1)}


def test_a_tie_goes_to_the_first_subtree_but_a_div_beats_an_article(prober):
    def winners(name):
        return {
            trial.page: EXPERIMENTS["rival-of-div"].outcome.of(trial)
            for trial in trials(prober, name)
        }

    assert set(winners("tie-siblings").values()) == {"both"}
    assert winners("tie-apart") == {
        "div before div": "story",
        "div after div": "rival",
        "article before div": "rival",
        "article after div": "rival",
    }
    assert flips(prober, "rival-of-article") == ["story", 300, "rival"]


def test_a_lead_is_lost_to_wrappers_a_long_body_or_a_picture(prober):
    assert flips(prober, "lead-depth") == ["kept", 3, "lost"]
    assert flips(prober, "lead-body") == ["kept", 17, "lost"]
    assert flips(prober, "lead-picture") == ["kept", 2, "lost"]


def test_prose_is_lost_to_wrappers_or_a_long_table(prober):
    assert flips(prober, "table-depth") == ["kept", 3, "lost"]
    assert flips(prober, "table-bare") == ["kept", 17, "lost"]


def test_readability_keeps_an_article_past_the_depth_at_which_lxml_gives_up(prober):
    assert flips(prober, "nesting", values=[1, 260]) == ["whole"]


@pytest.mark.parametrize("spec", ["trafilatura", "trafilatura@2.1.0"])
def test_trafilatura_drops_the_caption_and_silently_loses_a_deep_article(spec):
    with lab_for(spec) as prober:
        assert [trial.lost for trial in trials(prober, "mixed")] == [["caption"]]
        assert flips(prober, "nesting") == ["whole", 253, "silently lost"]
