import pytest

from pithbench_corpora.addresses import address_digest

URL = "https://example.org/café?a=1&b=2"


@pytest.mark.parametrize(
    ("url", "is_same"),
    [
        ("http://WWW.Example.org:80/caf%C3%A9/?b=2&utm_source=feed&a=1#comments", True),
        ("example.org/café?a=1&b=2", True),
        ("https://example.org/café?a=1&b=3", False),
        ("https://example.org/Café?a=1&b=2", False),
        ("https://blog.example.org/café?a=1&b=2", False),
        ("https://example.org/café?a=1&b=2#/another/page", False),
        ("http://[", False),
    ],
)
def test_an_address_is_known_however_a_crawler_spells_it(url, is_same):
    assert (address_digest(url) == address_digest(URL)) == is_same
