import json
import warnings
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import pithbench
from pithbench.report.export.plots import section_plots
from pithbench.report.export.plots.labels import label_points
from pithbench.report.export.plots.scatter import pareto_front
from pithbench.report.export.plots.style import image, looks, new_figure, save, styled
from pithbench_adapters.catalog import adapters

STORY = "The ferry leaves the harbour at dawn, whatever the weather may bring. " * 9
MATH = r"$\frac{a$ <b>"


def run(folder, pages):
    corpus = folder / "ferry.jsonl"
    corpus.write_text("".join(json.dumps(page) + "\n" for page in pages))
    extractors = ["readability", "all-text"]
    return pithbench.run([corpus], extractors, out=folder / "run", repeat=1, jobs=1)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    pages = [
        {
            "id": str(number),
            "html": f"<nav>{'Menu item ' * (number + 1)}</nav><article><p>{STORY}</p></article>",
            "text": STORY,
            "tags": {"type": ["forum", "news"][number % 2], "site": [MATH, "渡轮"][number // 2]},
        }
        for number in range(4)
    ]
    return pithbench.summarize(run(tmp_path_factory.mktemp("plots"), pages), by="site")


def texts(svg):
    return [node.text for node in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_every_supported_plot_is_written_and_users_text_stays_text(report, tmp_path):
    paths = {path.stem.partition("jsonl-")[2]: path for path in report.write("svg", tmp_path)}
    assert list(paths) == [
        *["f1", "precision-recall", "quality-cpu", "pages", "by-site", "by-type", "places"]
    ]
    assert {f"{MATH} (2)", "渡轮 (2)"} <= set(texts(paths["by-site"]))
    for row in report.sections[0].rows:
        assert any(f"{row.figures['word-f1'].value:.3f}" in text for text in texts(paths["f1"]))


def test_pages_without_gold_give_no_plot(tmp_path):
    report = pithbench.summarize(run(tmp_path, [{"id": "a", "html": STORY}]))
    assert report.write("svg", tmp_path / "plots") == []


def test_versions_are_plotted_in_order_and_marked_if_developed_here(report):
    section = report.sections[0]

    def as_version(row, version):
        handshake = replace(row.handshake, version=version)
        extractor = replace(row.column.extractor, name="tool", handshake=handshake)
        return replace(row, column=replace(row.column, extractor=extractor), developed_here=True)

    rows = list(map(as_version, section.rows, ["1.9", "1.10"]))
    plots = dict(section_plots(report, replace(section, rows=rows, history=[rows])))
    quality, speed = plots["history-tool"].axes
    assert [tick.get_text() for tick in speed.get_xticklabels()] == ["1.9†", "1.10†"]
    assert list(quality.lines[0].get_ydata()) == [row.figures["word-f1"].value for row in rows]
    assert list(speed.lines[0].get_ydata()) == [row.cpu.mean for row in rows]
    assert all(tick.get_text().endswith("†") for tick in plots["f1"].axes[0].get_yticklabels())


@pytest.mark.parametrize("format", ["svg", "png", "pdf"])
def test_the_same_plot_gives_the_same_bytes(format, tmp_path, monkeypatch):
    paths = [tmp_path / f"{day}.{format}" for day in range(2)]
    for day, path in enumerate(paths):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(day * 86400))
        with styled():
            figure = new_figure(MATH, 2, 2)
            figure.subplots().plot([1, 2], marker="o")
        save(figure, path)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_unknown_format():
    with pytest.raises(pithbench.InputError, match="use one of svg, png, pdf"):
        image(new_figure("", 2, 2), "gif")


@pytest.mark.parametrize("step", [0, 0.002])
def test_names_in_a_crowd_do_not_overlap(step):
    points = [(0.95 - step * number, 0.95 - step * (number % 3)) for number in range(14)]
    with styled():
        axes = new_figure("crowd", 7.5, 5).subplots()
        label_points(axes, points, [f"extractor number {number}" for number in range(14)])
        boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.get_points())


def struck(axes):
    """The names that a line passes through."""
    paths = [axes.transData.transform_path(line.get_path()) for line in axes.lines]
    return [
        text.get_text()
        for text in axes.texts
        for path in paths
        if len(path) > 1 and path.intersects_bbox(text.get_window_extent(), filled=False)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_no_line_strikes_through_a_name(seed):
    rng = np.random.default_rng(seed)
    points = list(zip(rng.random(12), 1 - rng.random(12) ** 3, strict=True))
    with styled():
        axes = new_figure("front", 7.5, 5).subplots()
        axes.step(*zip(*pareto_front(points), strict=True), where="post")
        axes.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1.1))
        label_points(axes, points, [f"extractor number {number}" for number in range(12)])
        assert struck(axes) == []


def test_a_markdown_run_has_plots_of_structure_also_for_a_phone(guide_run):
    report = pithbench.summarize(guide_run, by="split")
    plots = dict(section_plots(report, report.sections[0], narrow=True))
    assert {"structure-f1", "structure-kinds", "structure-cpu", "structure-by-split"} < set(plots)
    figure = plots["structure-f1"]
    image(figure, "svg")
    drawn = figure.get_tightbbox()
    assert 0 <= drawn.x0 < drawn.x1 <= figure.get_figwidth() < 3.8


@pytest.mark.parametrize("format", ["png", "pdf"])
def test_a_character_is_drawn_with_an_installed_font_or_warned_of(format):
    def drawn(text):
        with styled(), warnings.catch_warnings(record=True) as warned:
            return image(new_figure(text, 2, 1), format), [str(w.message) for w in warned]

    (ferry, warned), (harbour, _) = drawn("渡轮"), drawn("港口")
    assert ferry != harbour if not warned else "渡轮" in warned[0]
    (message,) = drawn("\U0010fffd")[1]
    assert "no installed font has" in message


def test_pareto_front():
    points = [(5, 0.9), (1, 0.5), (1, 0.7), (9, 0.9), (3, 0.6)]
    assert pareto_front(points) == [(1, 0.7), (5, 0.9)]


def test_each_extractor_keeps_a_look_of_its_own():
    specs = [*adapters(), "python:mine:extract", "saved:theirs.json"]
    palette = looks(specs)
    assert len({look.colour for look in palette.values()}) == len(specs)
    old, new = looks(["trafilatura@1.6.4", "trafilatura@2.0.0"]).values()
    assert old.colour == new.colour == palette["trafilatura"].colour
    assert old.marker != new.marker
