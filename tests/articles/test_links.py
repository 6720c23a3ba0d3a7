import pytest

from newsrec.articles.links import absolute, canonical, without_tracking
from newsrec.fetcher.addresses import is_allowed


@pytest.mark.parametrize(
    "url",
    [
        "https://bugle.example/café?a=1&b=x y",
        "HTTP://WWW.Bugle.example:80/caf%c3%a9/?b=x+y&a=1",
        "https://bugle.example/caf%C3%A9?utm_source=rss&a=1&fbclid=9&b=x%20y&ref=rss#comments",
    ],
)
def test_spellings_of_one_page_are_the_same(url: str) -> None:
    assert canonical(url) == "bugle.example/caf%C3%A9?a=1&b=x%20y"


@pytest.mark.parametrize(
    "url",
    [
        "https://Bücher.example/2026/pier/",
        "https://b%C3%BCcher.example/2026/pier/index.html",
        *(f"https://xn--bcher-kva.example/2026/pier{end}" for end in ("/amp/", ".amp", "?amp=1")),
        "https://m.xn--bcher-kva.example/amp/2026/pier?outputType=amp",
        "https://a-b.cdn.ampproject.org/c/s/xn--bcher-kva.example/2026/pier/amp?usqp=1",
    ],
)
def test_other_renderings_of_one_page_are_the_same(url: str) -> None:
    assert canonical(url) == "xn--bcher-kva.example/2026/pier"


def test_what_chooses_a_page_is_kept() -> None:
    ends = [
        "/a",
        "/A",
        "/a?id=1",
        "/a?id=2",
        "/a?ref=42",
        "/a#!/b",
        ":8080/a",
        "/",
        "/amp",
        "/aamp",
    ]
    assert len({canonical(f"https://bugle.example{end}") for end in ends}) == len(ends)


def test_a_path_needs_no_host() -> None:
    assert canonical("/news/ferry/?gclid=1") == "/news/ferry"


def test_a_readers_link_loses_only_its_tracking() -> None:
    url = "http://www.bugle.example/a/?z=1&utm_medium=feed&y#xtor=RSS-3"
    assert without_tracking(url) == "http://www.bugle.example/a/?z=1&y"


@pytest.mark.parametrize("link", ["", "javascript:alert(1)", "file:///a", "http://[", "//a:b/"])
def test_a_link_that_is_no_web_address_is_dropped(link: str) -> None:
    assert absolute(link, "https://bugle.example/") == ""


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "192.0.0.100", "198.18.0.1", "224.0.0.1", "255.255.255.255"),
        *("::", "::1", "fe80::1", "fd00::1", "fec0::1", "ff0e::1", "::10.0.0.1"),
        *("::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"),
    ],
)
def test_private_and_special_addresses_are_refused(address: str) -> None:
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::93.184.216.34"])
def test_public_addresses_are_allowed(address: str) -> None:
    assert is_allowed(address)


def test_the_setting_allows_only_the_networks_it_names() -> None:
    assert is_allowed("10.1.2.3", ["10.1.0.0/16"])
    assert not is_allowed("10.2.2.3", ["10.1.0.0/16"])
