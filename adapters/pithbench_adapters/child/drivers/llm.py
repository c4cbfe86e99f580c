"""A language model behind any server that speaks OpenAI's chat completions."""

import re
from pathlib import Path
from typing import Any

from ..chat import ChatServer
from ..driver import Driver, Output, Page, PageFailure, Setup, SetupError
from ..links import with_absolute_links
from ..options import check_options

PROMPT = (
    "Extract the main content of this web page, word for word, and leave out everything else. "
    "Answer with nothing but that content, as {form}.\n\n```html\n{{html}}\n```"
)
DEFAULTS: dict[str, Any] = {
    "base_url": "",
    "model": "",
    "prompt": "",
    "prompt_file": "",
    "system": "",
    "temperature": 0,
    "max_tokens": 0,
    "max_chars": 0,
    "clean": False,
    "extra_body": None,
    "retries": 5,
    "api_key_env": "OPENAI_API_KEY",
}
_PLACEHOLDER = re.compile(r"\{(html|url)\}")
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
# Asked for Markdown, many models put all of it in a code block.
_WRAPPED = re.compile(r"(`{3,})(?:markdown|md)[ \t]*\r?\n(.*)\n\1", re.DOTALL | re.IGNORECASE)


def load(setup: Setup) -> Driver:
    check_options(setup.options, DEFAULTS)
    options = DEFAULTS | setup.options
    if not options["base_url"] or options["model"] in ("", None):
        raise SetupError("name the server and the model: llm,base_url=http://HOST/v1,model=NAME")
    if not isinstance(options["extra_body"], dict | None):
        raise SetupError('extra_body takes a JSON object, such as {"seed":1}')
    default_prompt = PROMPT.format(form="Markdown" if setup.markdown else "plain text")
    prompt = _given_prompt(options) or default_prompt
    if "{html}" not in prompt:
        prompt += "\n\n{html}"
    # Our own default gives way to a model that refuses it. A temperature that was asked for stays.
    optional = {"temperature"} - {*setup.options, *(options["extra_body"] or ())}
    address, key_variable = str(options["base_url"]), str(options["api_key_env"])
    server = ChatServer(address, key_variable, options["retries"], optional)
    body = {"model": str(options["model"]), "temperature": options["temperature"]}
    body |= {"max_tokens": options["max_tokens"] or None, **(options["extra_body"] or {})}
    body = {name: value for name, value in body.items() if value is not None}
    system = [{"role": "system", "content": str(options["system"])}] if options["system"] else []

    def extract(page: Page) -> Output:
        html = _cleaned(page.html) if options["clean"] else page.html
        if 0 < (options["max_chars"] or 0) < len(html):
            reason = f"the page is too long: {len(html):,} characters, over max_chars"
            raise PageFailure(reason, "limit")
        values = {"html": html, "url": page.url or ""}
        message = {"role": "user", "content": _PLACEHOLDER.sub(lambda m: values[m[1]], prompt)}
        answer, usage = server.complete(body | {"messages": [*system, message]})
        return Output(with_absolute_links(_content(answer, html), page), usage=usage)

    added = {"temperature": options["temperature"]}
    if prompt == default_prompt:
        added["prompt"] = prompt
    return Driver(
        extract,
        sources=[Path(str(options["prompt_file"])).expanduser()] if options["prompt_file"] else (),
        hidden="server",
        warm_up=False,  # A call may cost money.
        gives="markdown",  # Models write it even when they are asked for plain text.
        added_options=added,
    )


def _given_prompt(options: dict[str, Any]) -> str:
    if not options["prompt_file"]:
        return str(options["prompt"] or "")
    if options["prompt"]:
        raise SetupError("both prompt and prompt_file are given: keep one of the two")
    from w3lib.encoding import html_to_unicode

    try:
        data = Path(str(options["prompt_file"])).expanduser().read_bytes()
    except OSError as error:
        raise SetupError(f"cannot read prompt_file ({error.strerror}): check its path") from None
    _, text = html_to_unicode("text/plain; charset=utf-8", data)
    if "\ufffd" in text or "\0" in text or not text.strip():
        raise SetupError("prompt_file is empty, or is not UTF-8: save the prompt as UTF-8")
    return "\n".join(text.splitlines()).strip()


def _cleaned(html: str) -> str:
    """Without what no reader sees, which is most of the tokens of most pages."""
    import turbohtml

    document = turbohtml.parse(html, positions=False)
    document.remove("script, style, svg, link, meta, template")
    for comment in [node for node in document.descendants if isinstance(node, turbohtml.Comment)]:
        comment.extract()
    document.rewrite_links(lambda link: "#" if link.startswith("data:") else None)
    return document.html


def _content(answer: str, html: str) -> str:
    answer, count = _THOUGHTS.subn("", answer)
    # Some chat templates put the opening tag in the prompt. A page may also quote the closing
    # one, and then only a tag on a line of its own ends the reasoning.
    closing = r"^</think>\s*$" if "/think" in html else "</think>"
    end = None if count else re.search(closing, answer, re.MULTILINE)
    if end and not ("/think" in html and "<think>" in answer[: end.start()]):
        answer = answer[end.end() :]
    answer = answer.strip()
    wrapped = _WRAPPED.fullmatch(answer)
    return wrapped[2] if wrapped else answer
