"""A file of site rules as an extractor."""

from pathlib import Path

import pithbench_rules

from ..driver import Driver, Output, Page, PageFailure, Setup, SetupError
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {"file": None})
    if not setup.options.get("file"):
        raise SetupError("it needs a file of site rules; name it as in rules,file=rules.toml")
    path = Path(str(setup.options["file"])).expanduser()
    try:
        rules = pithbench_rules.load_rules(path)
    except pithbench_rules.RulesError as error:
        raise SetupError(str(error)) from None

    def extract(page: Page) -> Output:
        content = pithbench_rules.extract(rules, page.html, page.url)
        if content is None:
            host = pithbench_rules.host_of(page.url)
            raise PageFailure(
                f"no rule for {host} matches this page"
                if rules.of_host(host)
                else f"no rule matches this page: {path.name} has none for {host}"
            )
        return Output(content.html() if setup.markdown else content.text)

    code = Path(pithbench_rules.__file__).parent.glob("*.py")
    return Driver(
        extract,
        warm_up=False,  # The pages for warming up are of no site that has a rule.
        gives="html" if setup.markdown else "text",
        sources=[*code, path],
        developed_on=rules.digests,
    )
