"""`{env:NAME}`, and which words of a SPEC are secrets."""

import pytest

from pithbench_adapters import AdapterError, conceal, parse_spec, prepare
from tests.adapters.pages import extract, handshake, python_command

SECRET = "Zq7-wombat-91xk"


@pytest.mark.parametrize("secret", [SECRET, "SECRETVALUE", "hunter2hunter2"])
@pytest.mark.parametrize(
    "spec",
    [
        "trafilatura@git+https://%s@host/a.git@main",
        "trafilatura@git+https://%s:x-oauth-basic@host/a.git",
        "trafilatura@git+https://me:%s@host/a.git,fast=true",
        "llm,model=m,base_url=https://host/v1?api-version=1&key=%s",
        "llm,base_url=https://host/v1?sig=%s&a=b,model=m",
        "llm,api_key=%s,model=m",
        "llm,model=m, key = %s",
        'llm,extra_body={"seed":1,"auth":{"apiKey":"%s"}}',
        'llm,extra_body={"headers": {"Authorization": "Bearer %s"}}',
        'llm,extra_body={"key":"%s"}',
        'python:m:f,headers=[["X-Api-Key","%s"]]',
        "python:m:f,access_token=%s",
        'python:m:f,client-secret="a %s",n=1',
        "python:m:f,password=%s,n=1",
        "python:m:f,openai_key=%s",
        "python:m:f,db=postgres://me:%s@host/db",
        "python:m:f,token=[%s",
        "python:m:f,password=two %s,n=1",
        'python:m:f,api_keys=["%s"]',
        "x@git+https://me:a/%s@host/a.git",
        "command:env 'PASSWORD=two %s' prog",
        "command:http host X-Api-Key:%s",
        "command:curl -H 'apikey: %s' http://host",
        "command:env KEY=%s prog",
        "command:env A=1 'MY_TOKEN=%s' PGPASSWORD=%s prog",
        "command:sh -c 'AWS_SECRET_ACCESS_KEY=\"%s\" prog'",
        "command:prog --api-key %s --fast",
        "command:prog --fast --token=%s",
        "command:curl -H 'Authorization: Bearer %s' -d @- http://host",
        'command:curl -H "X-Auth-Token: %s" http://host',
        "command:curl --header 'Cookie: a=b; id=%s' http://host",
        "command:curl -s -u me:%s http://host",
        "command:prog sk-proj-0123456789%s",
    ],
)
def test_a_literal_secret_is_refused_with_a_spec_that_is_accepted(spec, secret):
    spec = spec.replace("%s", secret)
    with pytest.raises(AdapterError, match=r"environment variable.*\{env:") as caught:
        parse_spec(spec)
    assert secret not in str(caught.value)
    assert str(caught.value).endswith(parse_spec(conceal(spec)).text)


@pytest.mark.parametrize(
    "spec",
    [
        "llm,max_tokens=100000,api_key_env=MY_KEY,base_url=http://host:80/v1?api-version=2024-10-01",
        'llm,extra_body={"max_completion_tokens":90000,"stop_token":"<|im_end|>","top_k":3}',
        "llm,prompt=The key: keep the author's text. Bearer bonds, too: {html}",
        "python:m:f,tokenizer=org/model-7b,key=text,sort_key=published_at2,keywords=a1b2c3d4e5",
        "python:m:f,author=Ann,use_auth=false,token_file=t.txt,eos_token=</s>,min_token=3,pass=2",
        "python:m:f,text_key=articleBody,monkey=Zq7wombat91,bypass=cloudflare2",
        "trafilatura@git+ssh://git@host/a.git@main",
        "trafilatura@git+https://host:8443/a.git@v1,prune_xpath=//div[@key='a']",
        "trafilatura@git@host:me/a.git",
        'llm,prompt="Secret: none of it",model=m',
        "trafilatura@git+ssh://git@host:me/a.git@main",
        "command:prog --drop-cookie banners --auth basic",
        "command:sort --key=2,2n -u",
        "command:docker run -u 1000:1000 -e API_KEY -i image",
        "command:prog --no-auth page --key ./client.pem --max-tokens 100000",
        "command:env TOKENIZERS_PARALLELISM=false GOOGLE_APPLICATION_CREDENTIALS=/etc/a.json prog",
        'command:sh -c \'curl -H "Authorization: Bearer $KEY" --token "${T}" http://host\'',
        "command:python -c 'print(max(open(0), key=len), dict(api_key=os.environ[\"K\"]))'",
        "saved:out/sk-learn-predictions-2024.json",
    ],
)
def test_an_ordinary_option_is_no_secret(spec):
    assert parse_spec(spec).text == spec


def test_a_variable_reaches_the_extractor_and_only_its_name_the_record(folder, monkeypatch):
    (folder / "mine.py").write_text("def run(html, **options): return repr(options)")
    monkeypatch.setenv("N", "3")
    monkeypatch.setenv("PIN", "007")
    spec = 'python:mine:run,n={env:N},api_key={env:PIN},body={"a":["x{env:N}"]}'
    assert extract(spec).text == "{'n': 3, 'api_key': '007', 'body': {'a': ['x3']}}"
    assert handshake(spec).options["n"] == "{env:N}"
    assert "n={env:N}" in parse_spec(spec).canonical


def test_a_value_stays_one_word_of_a_command(monkeypatch):
    monkeypatch.setenv("WORDS", "it's; two")
    assert extract("command:printf [%s] {env:WORDS}").text == "[it's; two]"


def test_a_variable_that_is_not_set_is_named():
    with pytest.raises(AdapterError, match="NEVER_SET is empty or not set"):
        prepare("trafilatura@git+https://{env:NEVER_SET}@host.invalid/a.git")


def test_a_secret_that_an_extractor_repeats_is_hidden_even_in_part(monkeypatch):
    monkeypatch.setenv("MINE", SECRET)
    monkeypatch.setenv("SERVICE_TOKEN", "inherited-4711")
    fail = "import os, sys; sys.exit(sys.argv[2] + 'x' * 275 + os.environ['SERVICE_TOKEN'])"
    error = extract(python_command("-c", fail, "--token", "{env:MINE}")).error
    assert error.endswith(f"status 1: [hidden]{'x' * 275}[hidden]")
    assert extract("command:echo --token {env:MINE}").text == "--token [hidden]\n"
