"""The lists that `up` answers on its event loop are those that all of Django's middleware gives."""

import asyncio
import re

import httpx
import pytest

from newsrec.web.cookies import cookie_name
from newsrec.web.server.bodies import BodyLimits
from newsrec.web.server.bridge import Bridge
from newsrec.web.server.request_kinds import RequestClassifier, RequestKind
from tests.support.outages import mongodb_down, sql_down
from tests.web.app.readers import Page, Reader


@pytest.fixture
def on_the_loop(site):
    """`on_the_loop((ann, "/"), (bob, "/hot"))` asks for those pages at once."""
    bridge = Bridge(site.application(), threads=1, limits=BodyLimits(100))

    async def ask(asked, headers):
        async with httpx.AsyncClient(transport=httpx.ASGITransport(bridge)) as client:
            return await asyncio.gather(
                *(
                    client.get(f"http://localhost{path}", headers=_cookies(reader) | headers)
                    for reader, path in asked
                )
            )

    def pages(*asked, **headers):
        return [Page(response) for response in asyncio.run(ask(asked, headers))]

    return pages


def _cookies(reader):
    held = (f"{name}={each.value}" for name, each in reader.client.cookies.items() if each.value)
    return {"Cookie": "; ".join(held)}


def _without_tokens(text):
    return re.sub(r'(data-ticket|data-token|value)="[\w.]{30,}"', "", text)


@pytest.mark.parametrize("path", ["/sections/city", "/sections/none"])
def test_a_page_and_its_headers_are_the_same_either_way(site, ann, on_the_loop, path):
    site.stock(3, category="City")
    ann.open("/")
    del ann.client.cookies[cookie_name("first")]  # as a browser has, since it has expired
    usual = ann.client.get(path, headers={"Host": "localhost"})
    [page] = on_the_loop((ann, path))
    assert page.status == usual.status_code
    assert _without_tokens(page.response.text) == _without_tokens(usual.text)
    headers = {name.lower(): value for name, value in usual.items()}
    assert {name: page.response.headers[name] for name in headers} == headers
    assert set(page.response.cookies) == set(usual.cookies)


def test_overlapping_pages_each_keep_their_own_reader_and_language(regular, on_the_loop):
    member, german = Reader(), Reader()
    member.sign_up()
    german.open("/language/de")
    first, theirs, hers, second = on_the_loop(
        *((r, "/") for r in (regular, member, german, regular))
    )
    assert (first.alerts, second.alerts) == (["a000", "Correction Six, not nine."], [])
    assert first.titles("updates") == ["sequel000"]
    assert len({*first.titles(), *second.titles()}) == 24
    pages = first, theirs, hers
    assert [page.texts("b[@class='unread']") for page in pages] == [["1"], [], []]
    assert [page.texts("h1") for page in pages] == [["For you"], ["For you"], ["Für Sie"]]
    assert [bool(page.link("Account")) for page in pages] == [False, True, False]
    assert len({page.all("body")[0].get("data-owner") for page in pages}) == 3


@pytest.mark.parametrize("store", ["Redis", "MongoDB", "SQL"])
def test_lists_are_served_whichever_store_is_down(
    regular, on_the_loop, redis_down, tmp_path, store
):
    outage = {"Redis": redis_down(), "MongoDB": mongodb_down(tmp_path), "SQL": sql_down(tmp_path)}
    with outage[store]:
        pages = on_the_loop(*((regular, path) for path in ("/", "/hot", "/sections/city")))
    assert [len(page.titles()) for page in pages] == [12, 12, 12]


def test_an_unknown_host_is_refused(site, ann, on_the_loop):
    assert on_the_loop((ann, "/"), Host="elsewhere.example")[0].status == 400


@pytest.mark.parametrize(
    ("cookies", "kind"),
    [
        (b"newsrec_reader_80=a; my_messages=b", RequestKind.PAGE),
        (b"newsrec_reader_80=a; messages=b", RequestKind.READ),
        (b"newsrec_first_80=a", RequestKind.READ),
    ],
)
def test_a_page_with_a_message_or_a_first_request_to_record_takes_a_thread(cookies, kind):
    assert RequestClassifier("/news").classify("GET", "/news/", [(b"cookie", cookies)]).kind is kind
