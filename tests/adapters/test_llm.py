"""`llm`, against a server on loopback."""

import json
import socket
import threading
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pithbench_adapters import AdapterError, Worker, prepare
from tests.adapters.pages import URL, extract, handshake

KEY = "sk-a/wombat"


def completion(text, finish="stop"):
    choice = {"message": {"content": text}, "finish_reason": finish}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 70, "completion_tokens": 9}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        status, answer, *pause = self.server.answers.pop(0)
        self.send_response(status)
        for value in pause:
            self.send_header("Retry-After", value)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.answers = [], []
        running.spec = f"llm,base_url=http://127.0.0.1:{running.server_port}/v1/,model=reader"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def test_it_sends_the_page_once_and_reports_what_the_server_counted(server):
    server.answers = [completion("<think>Hm.</think>\n```markdown\n# T\n[a](a.html)\n```")]
    with Worker(prepare(server.spec, output="markdown")) as worker:
        reply = worker.extract("<p>{url} page</p>", URL)
    assert reply.text == "# T\n[a](https://example.org/news/2024/a.html)"
    assert (reply.prompt_tokens, reply.completion_tokens) == (70, 9)
    [(path, authorization, body)] = server.requests
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert (body["model"], body["temperature"]) == ("reader", 0)
    prompt = worker.handshake.options["prompt"]
    assert body["messages"][0]["content"] == prompt.replace("{html}", "<p>{url} page</p>")
    assert KEY not in json.dumps(asdict(worker.handshake))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_prompt_can_be_replaced_and_the_page_cleaned(server, folder, encoding):
    (folder / "prompt.txt").write_text("Grüße,\r\n{url}:\r\n", encoding)
    server.answers = [completion("Done")]
    page = "<script>no</script><!-- no --><p>Yes</p>"
    extract(f"{server.spec},prompt_file=prompt.txt,clean=true", page, url=URL)
    sent = server.requests[0][2]["messages"][0]["content"]
    assert sent == f"Grüße,\n{URL}:\n\n<html><head></head><body><p>Yes</p></body></html>"


def test_each_way_to_fail_is_recorded_as_what_it_is(server):
    too_long = {"error": {"message": "This model's maximum context length is 8192 tokens"}}
    too_many = {"error": {"message": "max_tokens is too large: 8192. This model supports at most…"}}
    declined = {"content": None, "refusal": "I cannot"}
    cases = [
        ([(429, {}), completion("Late")], "ok", ""),
        ([(429, {}, "0.01"), completion("Late")], "ok", ""),
        ([(503, {}, "soon"), completion("Late")], "ok", ""),
        ([(400, too_many)], "error", "max_tokens is too large for the model"),
        ([(200, {"choices": [{"message": declined}]})], "error", "the model refused: I cannot"),
        ([completion([{"type": "refusal", "refusal": "No"}])], "error", "the model refused: No"),
        ([(503, {}), (500, "down")], "error", 'answered 500: "down"'),
        ([completion("Half", "length")], "limit", "cut off"),
        ([(400, too_long)], "limit", "too long for the model"),
        ([(401, f"wrong key {KEY}")], "error", 'wrong key [key]"; check OPENAI_API_KEY'),
        ([(307, {})], "error", "answered 307"),
        ([(200, {"choices": []})], "error", "no chat completion"),
        ([completion(None)], "empty", ""),
    ]
    with Worker(prepare(f"{server.spec},retries=1,max_chars=10")) as worker:
        for server.answers, status, error in cases:
            reply = worker.extract("page")
            assert (reply.status, server.answers) == (status, [])
            assert error in (reply.error or "")
            assert bool(reply.transient) == ("500" in error or "[key]" in error)
            assert reply.completion_tokens == 9 or error != "cut off"
        assert "too long" in worker.extract("a page of many characters").error


def test_reasoning_is_dropped_without_its_opening_tag_but_a_quoted_tag_stays(server):
    cases = [
        ("page", "Let me see.</think>Text", "Text"),
        ("&lt;/think&gt;", "It ends in `</think>`.", "It ends in `</think>`."),
        ("&lt;/think&gt;", "Hm.\n</think>\n\nIt ends in `</think>`.", "It ends in `</think>`."),
    ]
    with Worker(prepare(server.spec)) as worker:
        for page, answer, text in cases:
            server.answers = [completion(answer)]
            assert worker.extract(page).text == text


def test_a_reasoning_model_is_asked_as_it_wants_from_then_on(server):
    length = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens'."
    warmth = "Unsupported value: 'temperature' does not support 0 with this model."
    server.answers = [(400, length), (400, warmth), completion("One"), completion("Two")]
    with Worker(prepare(f"{server.spec},max_tokens=50")) as worker:
        assert [worker.extract("page").text for _ in range(2)] == ["One", "Two"]
    last = server.requests[-1][2]
    assert last.keys() == {"model", "messages", "max_completion_tokens"}
    assert last["max_completion_tokens"] == 50
    server.answers = [(400, warmth)]
    assert extract(f"{server.spec},temperature=0.2").error.endswith("set temperature=none")


def test_a_server_that_goes_away_is_a_passing_failure(server):
    with Worker(prepare(f"{server.spec},retries=0")) as worker:
        server.shutdown()
        server.server_close()
        reply = worker.extract("page")
    assert (reply.status, reply.transient) == ("error", True)
    assert "refused" in reply.error


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("llm", "name the server and the model"),
        ("llm,model=m,base_url=localhost:8080", "no address"),
        (f"llm,model=m,api_key={KEY}", "would be stored"),
        ("llm,model=m,base_url=https://me:wombat@example.org", "would be stored"),
    ],
)
def test_a_bad_set_up_is_refused_before_any_page(spec, message):
    with pytest.raises(AdapterError, match=message) as caught:
        handshake(spec)
    assert "wombat" not in str(caught.value)


def test_a_server_that_is_down_is_named_before_any_page():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(AdapterError, match=r"cannot reach 127\.0\.0\.1"):
            handshake(f"llm,model=m,base_url=http://127.0.0.1:{unheard.getsockname()[1]}")
