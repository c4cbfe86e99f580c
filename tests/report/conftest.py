import pytest

import pithbench
from tests import pages
from tests.report import guides


@pytest.fixture(scope="session")
def guide_run(tmp_path_factory):
    """A Markdown run over 36 pages of 12 sites."""
    folder = tmp_path_factory.mktemp("guides")
    corpus = pages.write_lines(folder / "guides.jsonl", map(guides.record, range(36)))
    specs = [*map(guides.spec, (guides.faithful, guides.flat, guides.noisy)), "all-text"]
    return pithbench.run(corpus, specs, out=folder / "run", repeat=1, jobs=1, output="markdown")
