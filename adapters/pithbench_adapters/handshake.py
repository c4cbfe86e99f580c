"""What is being measured, from what was prepared and what the started worker says of itself."""

from typing import Any, Literal

from pithbench_adapters.extractor import Extractor
from pithbench_adapters.identity import driver_digest
from pithbench_adapters.messages import Handshake
from pithbench_adapters.shared import CONVERTER, DETECTOR


def make_handshake(extractor: Extractor, hello: dict[str, Any]) -> Handshake:
    environment = extractor.environment
    told_language = extractor.tell_language and hello.get("takes_language", False)
    steps = [CONVERTER] * (hello["gives"] == "html") + [DETECTOR] * told_language
    shared = {item for step in steps for item in step.environment(extractor).packages.items()}
    markdown_from = _markdown_from(extractor, hello["gives"])
    drivers = [extractor.driver, *(step.driver for step in steps)]
    return Handshake(
        name=extractor.name,
        version=environment.version or hello.get("version", ""),
        runtime=hello["runtime"],
        parser=extractor.parser,
        options=dict(sorted((hello.get("added_options", {}) | extractor.options).items())),
        packages=dict(environment.packages),
        source_digest=environment.source_digest or hello.get("source_digest"),
        developed_on=list(dict.fromkeys([*extractor.developed_on, *hello.get("developed_on", ())])),
        extras=hello["extras"],
        timed=hello["timed"],
        output="markdown" if markdown_from in ("own", "html") else "text",
        markdown_from=markdown_from,
        unseen=extractor.unseen | hello.get("unseen", {}),
        cross_validated_on=hello.get("cross_validated_on", []),
        trained_pages=hello.get("trained_pages", []),
        trained_addresses=hello.get("trained_addresses", []),
        told_language=told_language,
        commit=environment.commit,
        shared_packages=dict(sorted(shared)),
        driver_digest=driver_digest(drivers, with_writer=markdown_from == "html"),
        hidden=hello.get("hidden"),
    )


def _markdown_from(extractor: Extractor, gives: str) -> Literal["own", "html", "text"] | None:
    if gives == "markdown":
        # `all-text` is the shared converter itself.
        return "html" if extractor.driver == CONVERTER.driver else "own"
    if extractor.output == "markdown":
        return "html" if gives == "html" else "text"
    return None
