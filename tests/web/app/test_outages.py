"""What a reader gets while a store is out of reach."""

import pytest

from tests.support.outages import mongodb_down, sql_down
from tests.web.app.readers import Reader
from tests.web.app.test_every_page import PATHS

pytestmark = pytest.mark.slow

LISTS = ("/", "/hot", "/sections/city", "/explore")

REFUSED = {
    "Redis": set(),
    "MongoDB": {"/search?q=a000", "/articles/1"},
    "SQL": {"/following", "/you", "/people", "/people/follows", "/notifications"},
}


@pytest.mark.parametrize("store", REFUSED)
def test_lists_are_served_and_any_other_page_is_too_or_says_to_come_back(
    site, redis_down, tmp_path, store
):
    site.stock(40, category="City")
    regular, member = Reader(), Reader()
    regular.read("a000")
    member.sign_up()
    site.settle()
    outage = {"Redis": redis_down(), "MongoDB": mongodb_down(tmp_path), "SQL": sql_down(tmp_path)}
    with outage[store]:
        for reader in (Reader(), regular, member):
            pages = {path: reader.open(path) for path in set(PATHS) - {"/nowhere"}}
            if reader is regular:
                assert {path for path in pages if pages[path].status != 200} == REFUSED[store]
            for path, page in pages.items():
                if path in LISTS:
                    assert page.all("*[@class='headline']"), path
                elif page.status != 200:
                    told = page.status, page.texts("h1"), page.response["Retry-After"]
                    assert told == (503, ["We’ll be right back"], "1"), path
    assert regular.open("/history").titles() != []
    assert member.data()["account"]["email"] == "ann@example.com"


def test_without_sql_a_known_reader_keeps_their_feed_and_an_account_is_not_trusted(site, tmp_path):
    site.stock(30, category="City", body="The text.")
    regular, member = Reader(), Reader()
    first = regular.open("/").titles()
    member.sign_up()
    with sql_down(tmp_path):
        theirs, public = regular.open("/"), member.open("/")
        assert member.open("/history").status == 503
        assert "The text." in regular.read("a000").text
    assert len({*first, *theirs.titles()}) == 24
    assert "We can’t reach your account just now" in public.text
    assert (public.tickets, dict(public.response.cookies)) == ([], {})


def test_a_mails_link_says_to_come_back(site, ann, tmp_path):
    with sql_down(tmp_path):
        page = ann.open("/highlights/token/leave")
    assert (page.status, page.response["Retry-After"]) == (503, "1")
