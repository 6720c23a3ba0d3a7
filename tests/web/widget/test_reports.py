"""What a browser can report, for whom, and how it is taken back."""

import pytest

from newsrec.storage import redis
from newsrec_core.time import HOUR, MINUTE
from tests.web.widget.visitors import ORIGIN, Visitor, logged_events, logged_pages

PAGE = {"type": "read", "url": f"{ORIGIN}/tram"}


@pytest.fixture
def visitor(site, key):
    site.publish("tram", url=PAGE["url"])
    site.settle()
    return Visitor(key).consent()


def served(visitor):
    picks = visitor.picks()
    return picks["request_id"], picks["items"][0]["ticket"]


def test_seeing_reading_and_dwelling_are_each_logged_once_with_the_request(visitor):
    request_id, ticket = served(visitor)
    for _ in range(2):
        visitor.report({"type": "impression", "ticket": ticket})
        visitor.report({"type": "read", "ticket": ticket})
        visitor.report(PAGE)
        visitor.report(PAGE | {"dwell_seconds": 40})
    assert logged_events("type", "dwell_seconds", "request_id", "position") == [
        ("impression", None, request_id, 1),
        ("read", None, request_id, 1),
        ("read", 40, request_id, 1),
    ]


def test_a_read_is_tied_to_a_pick_that_was_seen_in_this_visit_and_no_earlier(visitor, pass_time):
    request_id, ticket = served(visitor)
    visitor.report({"type": "impression", "ticket": ticket})
    pass_time(5 * MINUTE)
    visitor.report(PAGE)
    pass_time(HOUR)
    visitor.report(PAGE)
    assert logged_events("type", "request_id")[1:] == [("read", request_id), ("read", None)]


def test_a_read_is_not_tied_to_a_pick_that_was_only_served(visitor):
    served(visitor)
    visitor.report(PAGE)
    assert logged_events("article_id", "request_id") == [("tram", None)]


def test_a_page_that_is_no_article_is_passed_over(visitor):
    visitor.report({"type": "read", "url": ORIGIN}, {"type": "read", "article_id": "invented"})
    assert logged_events() == []


def test_a_browser_chooses_neither_reader_nor_time_nor_id(visitor):
    visitor.report(PAGE | {"reader_id": "ann", "id": "cms-1", "time": 0, "request_id": "x"})
    [(reader_id, event_id, time, request_id)] = logged_events(
        "reader_id", "id", "time", "request_id"
    )
    assert reader_id == visitor.reader_id and reader_id.startswith("widget:")
    assert event_id != "cms-1" and time and request_id is None


def test_a_bad_report_refuses_its_list(visitor):
    _, ticket = served(visitor)
    bad = [
        {"type": "like", "ticket": ticket},
        {"type": "impression", "article_id": "tram"},
        {"type": "read"},
        PAGE | {"dwell_seconds": 3601},
    ]
    for report in bad:
        answer = visitor.post("events", events=[PAGE, report])
        assert (answer.status_code, answer.json()["errors"][0]["position"]) == (400, 1)
    assert visitor.post("events", events=[PAGE] * 51).status_code == 400
    assert logged_events() == []


def test_no_one_can_read_or_act_as_another_reader(site, key, visitor):
    site.send(("ann", "tram", "read"))
    _, ticket = served(visitor)
    other = Visitor(key).consent()
    signature = other.reader_pass.rpartition(":")[2]
    for forged in (
        "ann",
        f"ann:{signature}",
        visitor.reader_id,
        f"{visitor.reader_id}:{signature}",
    ):
        for route in ("picks", "events", "erase"):
            assert other.post(route, reader=forged, events=[PAGE]).status_code == 403
    assert other.post("picks", reader=ticket).status_code == 403
    assert other.post("events", events=[{"type": "read", "ticket": ticket}]).status_code == 400
    assert (logged_events("reader_id"), len(logged_pages())) == ([("ann",)], 1)


def test_erasing_leaves_nothing_of_the_reader_and_ends_their_pass(site, visitor):
    served(visitor)
    visitor.report(PAGE)
    site.settle()
    assert [visitor.post("erase").status_code for _ in range(2)] == [204, 204]
    assert visitor.post("picks").status_code == 403
    assert visitor.post("events", events=[PAGE]).status_code == 403
    assert (logged_events(), logged_pages()) == ([], [])
    assert not list(redis.client().scan_iter(f"*{visitor.reader_id}*"))
    assert site.http.get(f"/readers/{visitor.reader_id}").status_code == 404
