"""The steps that are the same for every extractor that needs them."""

from dataclasses import dataclass, replace

from pithbench_adapters.catalog import PORT_USES
from pithbench_adapters.environments import Environment, current_environment
from pithbench_adapters.extractor import Extractor
from pithbench_adapters.spec import Spec


@dataclass(frozen=True)
class Step:
    name: str
    driver: str
    uses: tuple[str, ...]
    uses_for_markdown: tuple[str, ...]

    def serving(self, extractor: Extractor) -> Extractor:
        """The step as something that a worker can run."""
        spec = Spec(self.name, self.name)
        step = Extractor(spec, self.name, self.driver, self.environment(extractor))
        return replace(step, output=extractor.output, directory=extractor.directory)

    def environment(self, extractor: Extractor) -> Environment:
        uses = self.uses_for_markdown if extractor.output == "markdown" else self.uses
        here = current_environment(uses)
        if not (other := extractor.shared):
            return here
        used = {name: version for name, version in other.packages.items() if name in here.packages}
        return replace(other, packages=used)


CONVERTER = Step("the shared converter", "all_text", ("html-text",), PORT_USES)
DETECTOR = Step("the language detector", "detect_language", ("turbohtml",), ("turbohtml",))
EVERY_USE = (*CONVERTER.uses, *CONVERTER.uses_for_markdown, *DETECTOR.uses)
