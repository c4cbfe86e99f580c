import re

import pytest

from tests.conftest import CHECKOUT

PAGES = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("results/*.md")]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_api_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"(?s)```python\n(.*?)```", (CHECKOUT / "docs/api.md").read_text("utf-8"))
    names = {}
    exec("\n".join(blocks), names)

    assert 0 < names["best"]["value"] <= 1
    assert len(names["texts"]) == names["corpus"].pages
    assert list(tmp_path.glob("figures/*.svg"))


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"(?m)^python3 .*tox$", (CHECKOUT / "README.md").read_text("utf-8"))
    assert command in (CHECKOUT / ".ci/run").read_text().split("\n")
