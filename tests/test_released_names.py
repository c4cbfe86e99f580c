"""What a released package exported must go on importing from the same place."""

from importlib import import_module

import pytest

RELEASED = {
    "pithbench": "Gate InputError Observer Run compare load rescore run save_baseline summarize",
    "pithbench.cli": "app main",
    "pithbench.probes": "ProbeRun load_probes run_probes",
    "pithbench.report.html": "write_html",
    "pithbench.report.plots": "write_plots",
    "pithbench.score": "METRICS PLACES LabelledBlock Labels Metric PageScore SourceBlock "
    "label_page score_output source_blocks text_digest tokens word_f1",
    "pithbench.shrink": "Shrunk shrink",
    "pithbench_adapters": "DEFAULT_SPECS MISSING_PREDICTION AdapterError Extractor Handshake "
    "Limits Reply Spec Worker list_extractors parse_spec prepare",
    "pithbench_corpora": "CATALOG Corpus CorpusError Gold Page SentinelBlock Skipped "
    "UnreadablePage cache_dir fetch is_fetched open_corpus read_html",
    "pithbench_corpora.sentinel": "fixture_pages",
    "pithbench_readability": "OPTION_NAMES REPAIRS Article Explanation LimitError OptionError "
    "ReadabilityError explain is_probably_readerable parse",
    "pithbench_readability.repairs": "REPAIRS hooks_for",
}


@pytest.mark.parametrize("package", RELEASED)
def test_released_names_import(package):
    module = import_module(package)
    assert [name for name in RELEASED[package].split() if not hasattr(module, name)] == []
