"""One generated page given to one extractor: the stored record, and what follows from it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from pithbench.score import label_page, score_output
from pithbench.storage.files import Json
from pithbench_adapters import SUCCESSES, Reply
from pithbench_corpora import Gold, Page, SentinelBlock


@dataclass(frozen=True)
class Trial:
    """`values` holds the page's parameters, and the measured `length` and `link_density`."""

    page: str
    options: str
    values: Mapping[str, Any]
    reply: Reply
    kept: int
    lost: list[str]
    leaked: list[str]
    boilerplate: int

    @property
    def failed(self) -> bool:
        return self.reply.status not in SUCCESSES

    @property
    def article(self) -> int:
        return self.kept + len(self.lost)


def make_record(page: Page, parameters: Mapping[str, Any], focus: str, reply: Reply) -> Json:
    """`focus` is the CSS selector of the element whose length and link density matter."""
    html = page.read()
    element = LexborHTMLParser(html).css(focus)[0]
    length = len(element.text().strip())
    linked = sum(len(link.text()) for link in element.css("a"))
    return {
        "id": page.id,
        "parameters": dict(parameters),
        "measured": {"element": focus, "length": length, "link_density": linked / length},
        "html": html,
        "gold": page.gold.text,
        "blocks": [asdict(block) for block in page.gold.blocks],
        "reply": asdict(reply),
    }


def score_record(record: Json) -> Trial:
    gold = Gold(record["gold"], blocks=tuple(SentinelBlock(**block) for block in record["blocks"]))
    reply = Reply(**record["reply"])
    score = score_output(label_page(gold, record["html"]), reply.text)
    article = sum(block.label == "article" for block in gold.blocks)
    return Trial(
        page=record["id"],
        options=record.get("options", ""),
        values=record["parameters"] | record["measured"],
        reply=reply,
        kept=article - len(score.lost),
        lost=score.lost,
        leaked=score.leaked,
        boilerplate=len(gold.blocks) - article,
    )
