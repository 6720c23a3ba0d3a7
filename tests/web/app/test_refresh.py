"""A page's present state, as its script asks for it after Back."""

from newsrec_core.time import MINUTE
from tests.web.app.readers import Page
from tests.web.app.test_every_page import PATHS
from tests.web.widget.visitors import logged_events, logged_pages


def refreshed(reader, path, shown="", kind="quiet"):
    headers = {"Newsrec-Refresh": kind, "Newsrec-Shown": shown}
    return Page(reader.client.get(path, headers=headers))


def test_no_refresh_serves_or_records_anything_or_is_cached(site, ann):
    site.stock(30, category="City")
    ann.open("/sections")
    for path in set(PATHS) - {"/nowhere"}:
        page = refreshed(ann, path, "3,2")
        assert (page.status, page.response["Cache-Control"]) == (200, "no-store"), path
    assert (logged_pages(), logged_events()) == ([], [])


def test_a_refresh_that_crosses_a_sign_up_leaves_the_cookies_alone(site, ann):
    ann.open("/you")
    before_the_answer = ann.copy()
    ann.sign_up()
    assert not refreshed(before_the_answer, "/you").response.cookies


def test_a_refresh_gets_only_articles_that_anyone_may_see(site, ann):
    site.stock(3)
    site.publish("embargoed", published_at=2**42)
    site.http.delete("/articles/a001")
    site.settle()
    assert refreshed(ann, "/", "3,2,4,999,x,,-1,²,1").titles() == ["a002", "a000"]


def test_a_note_waits_until_it_would_be_in_sight(site, ann, pass_time):
    site.stock(2)
    ann.read("a000")
    pass_time(MINUTE)
    site.publish("a000", correction="Six, not nine.")
    site.settle()
    told = [refreshed(ann, "/", "2", kind).alerts for kind in ("quiet", "notes", "notes")]
    assert told == [[], ["a000", "Correction Six, not nine."], []]
