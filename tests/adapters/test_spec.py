import pytest
from hypothesis import given
from hypothesis import strategies as st

from pithbench_adapters import AdapterError, parse_spec, prepare


def test_a_spec_has_a_name_a_version_and_typed_options():
    text = 'Readability_JS@0.5.0, a=TRUE,b=false,c=3,d=.25,e=None,f=de,g=x,y,h=["p","q"],i-j="1"'
    spec = parse_spec(text)
    assert (spec.text, spec.name, spec.version) == (text, "readability-js", "0.5.0")
    expected = {"a": True, "b": False, "c": 3, "d": 0.25, "e": None, "f": "de", "g": "x,y"}
    assert repr(spec.options) == repr(expected | {"h": ["p", "q"], "i_j": "1"})


@pytest.mark.parametrize(
    ("text", "name", "version", "options"),
    [
        ("x@git+ssh://git@host/a.git@main,n=1", "x", "git+ssh://git@host/a.git@main", {"n": 1}),
        ("x@./My Checkout", "x", "./My Checkout", {}),
        ("python:My.Module:run,n=1", "python:My.Module:run", None, {"n": 1}),
        ("command:tool --keep a,b=c me@host", "command:tool --keep a,b=c me@host", None, {}),
        ("SAVED:Out,v=2.json", "saved:Out,v=2.json", None, {}),
    ],
)
def test_paths_and_commands_keep_their_case_and_commas(text, name, version, options):
    spec = parse_spec(text)
    assert (spec.name, spec.version, spec.options) == (name, version, options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"write NAME\["),
        ("trafilatura@", r"write NAME\["),
        ("trafilatura,fast", "option=value"),
        ("trafilatura@2.0.0,fast", "option=value"),
        ("trafilatura==2.0.0", "@VERSION"),
        ("trafilatura,fast=", "exactly one value"),
        ("trafilatura,fast=true,fast=false", "exactly one value"),
        ("trafilatura,prune_xpath=[a", "write JSON"),
        ("python:module", "python:MODULE:FUNCTION"),
        ("command: ", "command:PROGRAM"),
        ("command:tool 'open", "quote as in a shell"),
        ("Trafilatra", "did you mean 'trafilatura'"),
        ("pyton:a:b", "did you mean 'python:MODULE:FUNCTION'"),
        ("zzz", "`pithbench extractors` lists"),
        ("trafilatura@./nowhere", "neither a version number nor a path"),
        ("trafilatura@./docs", "top folder of a checkout"),
    ],
)
def test_a_bad_spec_is_told_its_remedy(text, message):
    with pytest.raises(AdapterError, match=message):
        prepare(text)


def test_specs_that_mean_the_same_have_one_canonical_form():
    spellings = ["Readability_JS@0.5.0, b-c=TRUE,a=de", 'readability-js@0.5.0,a="de",b_c=true']
    assert {parse_spec(text).canonical for text in spellings} == {
        "readability-js@0.5.0,a=de,b_c=true"
    }


@given(st.text() | st.integers() | st.booleans() | st.lists(st.text("a,= "), max_size=3))
def test_any_option_survives_the_canonical_form(value):
    assert parse_spec("x@1,z=1").with_options({"a": value}).options == {"a": value, "z": 1}
