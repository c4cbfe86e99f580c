"""The corpora that have a name. To add one, write a loader and add an entry here."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pithbench_corpora import builtin
from pithbench_corpora.page import Page, Skipped
from pithbench_corpora.public import aeb, daniel, fundus, harvest, magic, trafilatura_eval, wcxb


@dataclass(frozen=True)
class Pin:
    """The files under `paths`, which may hold `*`, at one commit of a GitHub repository.

    `megabytes` is the least that a download takes: GitHub's archive also holds all other files.
    """

    repository: str
    commit: str
    paths: tuple[str, ...]
    fingerprint: str
    megabytes: int


@dataclass(frozen=True)
class Entry:
    """A named corpus. `load` streams it from its folder. One without a `pin` is built in."""

    about: str
    pages: int
    credit: str
    licence: str
    load: Callable[[Path], Iterator[Page | Skipped]]
    pin: Pin | None = None
    published_metric: str | None = None


def _reported(name: str, pages: int, about: str) -> Entry:
    credit, load = "The pithbench authors; model-labelled", partial(builtin.load_cases, name=name)
    return Entry(about, pages, credit, "Apache-2.0", load, published_metric="snippet-f1")


def _wcxb(split: str, about: str, pages: int, fingerprint: str) -> Entry:
    return Entry(
        about=about,
        pages=pages,
        credit="Murrough Foley; labels drafted by a model and reviewed by people",
        licence="CC-BY-4.0",
        load=partial(wcxb.load, split=split),
        pin=Pin(
            "Murrough-Foley/web-content-extraction-benchmark",
            "c039d5ee9f5a3a984a0e167e63aacd04e76e78a9",
            (f"{split}/ground-truth", f"{split}/html"),
            fingerprint,
            megabytes=73,
        ),
        published_metric="wcxb-f1",
    )


CATALOG: Mapping[str, Entry] = {
    "fixtures": Entry(
        about="Generated pages on which every word belongs to one labelled block",
        pages=50,
        credit="The pithbench authors; generated, with model-labelled blocks",
        licence="Apache-2.0",
        load=builtin.load_fixtures,
    ),
    "reported": _reported(
        "reported", 15, "Small pages that reproduce public bug reports; snippets"
    ),
    "reported-2": _reported(
        "reported-2",
        19,
        "More such pages, also on structure and dates; snippets of text and Markdown",
    ),
    "reported-3": _reported(
        "reported-3", 27, "More such pages: manuals, wikis, threads and modern markup; snippets"
    ),
    "structured": Entry(
        about="Technical pages as real documentation tools render them; exact gold Markdown",
        pages=44,
        credit="The pithbench authors; written by a model, with gold made from the sources",
        licence="Apache-2.0",
        load=partial(builtin.load_cases, name="structured"),
    ),
    "aeb": Entry(
        about="News and blog articles; gold text",
        pages=181,
        credit="Zyte (Scrapinghub)",
        licence="MIT",
        load=aeb.load,
        pin=Pin(
            "scrapinghub/article-extraction-benchmark",
            "4a3bc979f76c0df73cb95fe272e2fc1b96f9f010",
            ("ground-truth.json", "html"),
            "dcb7a4332bf894356440437c6aae10fba923c41e6f1fb6e1115370e4c424e3d5",
            megabytes=10,
        ),
        published_metric="shingle-f1",
    ),
    "wcxb": _wcxb(
        "dev",
        "Seven page types, development split; gold text and snippets",
        1497,
        "99d3a7c6123cb6af5b453115d2ec064cfe5083141579b4d6382659669b111f5b",
    ),
    "wcxb-test": _wcxb(
        "test",
        "The test split of wcxb, 139 of whose pages are also in the development split",
        511,
        "6cec1386e738b57fd73e4fcf0bbc2e3316d6d25d46ddfb102aa990895da7b91a",
    ),
    "trafilatura-eval": Entry(
        about="Mostly German pages, trafilatura's own development set; snippets",
        pages=990,
        credit="Adrien Barbaresi and contributors",
        licence="Apache-2.0",
        load=trafilatura_eval.load,
        pin=Pin(
            "adbar/trafilatura",
            "e90b0ef51ab026fdb905fb6c5b3c84dd3d784fd5",
            ("tests/evaldata.json", "tests/eval", "tests/cache"),
            "146d8c55ff370123537b620c058d68cbdaa1ddce0925f7af91c331c5b1750ee4",
            megabytes=29,
        ),
        published_metric="snippet-f1",
    ),
    "daniel": Entry(
        about="News in Chinese, English, Greek, Polish and Russian; gold text",
        pages=1689,
        credit="Gaël Lejeune and Adrien Barbaresi",
        licence="GPL-3.0",
        load=daniel.load,
        pin=Pin(
            "rundimeco/waddle",
            "be875ce12ad9e23ef68ef7f3b0605db6d06bcdb1",
            (daniel.FOLDER,),
            "34b8845d274402d13400d7b1f5996edcfe0958ce69f9a9b8c668802bdcf99ca5",
            megabytes=33,
        ),
    ),
    "magic": Entry(
        about="Sealed. Articles and forum threads, mostly English and Chinese; gold text",
        pages=261,
        credit="OpenDataLab",
        licence="Apache-2.0",
        load=magic.load,
        pin=Pin(
            "opendatalab/magic-html",
            "47d4a7fed12030e906a093b074637f178cb46ef2",
            magic.PATHS,
            "093de5bd32c0ccf3d9b278bacac302b9fa327db4612f247e022952e0f3d397a0",
            megabytes=15,
        ),
    ),
    "harvest": Entry(
        about="Sealed. Threads from 52 forums; gold text",
        pages=102,
        credit="Weichselbraun, Brasoveanu, Waldvogel and Odoni (FH Graubünden); "
        "labels drafted by a program and corrected by people",
        licence="Apache-2.0",
        load=harvest.load,
        pin=Pin(
            "fhgr/harvest",
            "f778b0a4112259ad246c8ac57e9d51eb149ab9ef",
            (harvest.FOLDER,),
            "5365e14364182b62f4d6ea951f4e55f982d542033e884a7ed0a08f910fdaac96",
            megabytes=2,
        ),
    ),
    "fundus": Entry(
        about="Sealed. Recent news in about 20 languages; gold text, title, author and date",
        pages=256,
        credit="Dallabetta, Dobberstein, Breiding, Akbik and contributors; "
        "gold from parsers that people wrote for each site",
        licence="MIT",
        load=fundus.load,
        pin=Pin(
            "flairNLP/fundus",
            "18da6e53592f99cf0ac5770dc63d6ba99ba63ae8",
            fundus.PATHS,
            "c0ebfd65f32c1c6a0ea63aec303d87e419aa947da715ae7a448872f2a6ee1488",
            megabytes=16,
        ),
    ),
}
