"""A reader's portrait, their choices, and their data."""

import pytest

from newsrec.pages import choices
from newsrec.scheduling.registry import nightly_jobs
from newsrec.storage import redis
from newsrec_core.time import MINUTE
from tests.support.stores import stores_with
from tests.web.app.readers import Reader
from tests.web.widget.visitors import logged_events, logged_pages


@pytest.fixture
def two_desks(site):
    site.stock(60, "sport", category="Sport", publisher="Echo")
    site.stock(60, "city", category="City", publisher="Post")


def sport_on(page):
    assert len(page.titles()) == 12
    return sum(title.startswith("sport") for title in page.titles())


def test_the_portrait_shows_what_was_read_and_liked(ann, two_desks):
    assert "It is blank so far." in ann.open("/you").text
    ann.read("city000")
    ann.press(ann.read("sport000"), "Like")
    shares = ann.open("/you").texts("ul[@class='shares']/li")
    assert shares == ["Sport 80%", "City 20%", "Echo 80%", "Post 20%"]


@pytest.mark.slow
@pytest.mark.parametrize("subject", ["category:sport", "publisher:echo"])
def test_up_down_and_off_act_on_the_next_page(site, two_desks, subject):
    site.send(*[("fan", f"{desk}{n:03}", "read") for n in range(20) for desk in ("sport", "city")])
    site.settle()
    counts = []
    for level in ("off", "down", "normal", "up"):
        reader = Reader()
        reader.choose(f"{level}:{subject}")
        counts.append(sport_on(reader.open("/")))
    assert 0 == counts[0] < counts[1] < counts[2] < counts[3]


def test_off_holds_everywhere_and_outlives_redis_until_it_is_undone(ann, two_desks):
    section = ann.press(ann.open("/sections/sport"), "Off")
    assert "You have turned this section off." in section.text
    redis.client().flushall()
    assert sport_on(ann.open("/")) == sport_on(ann.open("/hot")) == 0
    assert all(title.startswith("city") for title in ann.read("sport000").titles("related"))
    assert sport_on(ann.press(section, "Normal")) == 12


def test_a_choice_must_be_one_of_the_sites_and_there_is_a_limit(ann, two_desks, monkeypatch):
    monkeypatch.setattr(choices, "MOST", 1)
    ann.choose("up:category:city")
    for bad in ("", "up", "up:category:none", "up:author:city", "sideways:category:city"):
        assert ann.post("/you/choices", choice=bad).status == 400
    assert "Set one to Normal first." in ann.choose("up:category:sport").text
    assert ann.data()["choices"] == [{"facet": "category", "value": "city", "level": "up"}]


@pytest.fixture
def regular(site, ann, pass_time):
    """Ann, once she has used all that the app has, and the night's jobs have run."""
    site.stock(3, category="City")
    ann.open("/")
    ann.press(ann.press(ann.read("a000"), "Save"), "Follow story")
    ann.choose("up:category:city")
    ann.press(ann.open("/you"), "Save details", age=34)
    pass_time(MINUTE)
    site.publish("a000", category="City", correction="Six, not nine.")
    site.settle()
    ann.open("/hot")
    for job in nightly_jobs():
        job.run()
    return ann


@pytest.mark.slow
def test_the_download_has_all_that_is_held_on_the_reader_and_nothing_of_others(regular):
    Reader().read("a001")
    data = regular.data()
    assert [(e["article_id"], e["type"]) for e in data["events"]] == [
        ("a000", "read"),
        ("a000", "collect"),
    ]
    assert {page["page"] for page in data["pages_served"]} == {"recommended", "related", "hot"}
    assert data["portrait"]["long_term"]["categories"] == [{"value": "City", "share": 1}]
    assert (data["profile"]["age"], data["choices"][0]["level"]) == (34, "up")
    for name in ("stories_followed", "corrections_shown"):
        assert [each["article_id"] for each in data[name]] == ["a000"]


@pytest.mark.slow
@pytest.mark.parametrize("with_account", [False, True])
def test_after_erasure_no_store_holds_any_id_that_the_reader_had(site, regular, with_account):
    traces, other_tab = {regular.id}, regular.copy()
    assert stores_with(regular.id) == {"redis", "mongodb", "log", "django"}
    if with_account:
        regular.sign_up()
        traces |= {regular.id, "ann@example.com"}
    regular.open("/")  # whose exposure is still on its way to the log
    assert "is erased" in regular.press(regular.open("/you/erase"), "Erase everything").text
    for browser in (regular, other_tab):
        assert browser.open("/history").titles() == []
        browser.read("a001")
    site.settle()
    assert [stores_with(trace) for trace in traces] == [set()] * len(traces)


@pytest.mark.slow
def test_a_reader_whom_the_publisher_erases_comes_back_as_a_stranger(site, regular):
    erased = regular.id
    site.http.delete(f"/readers/{erased}").raise_for_status()
    regular.open("/")
    assert stores_with(erased) == set()


@pytest.mark.parametrize("header", [{"sec_gpc": "1"}, {"user_agent": "Googlebot/2.1"}])
def test_a_crawler_or_global_privacy_control_gets_the_public_list_and_creates_nothing(site, header):
    site.stock(20, category="City", body="The text.")
    site.send(("fan", "a007", "read"))
    site.settle()
    keys, visitor = set(redis.client().scan_iter()), Reader(**header)
    front = visitor.open("/")
    assert front.titles() == visitor.open("/").titles() == visitor.open("/hot").titles()
    assert next(iter(front.reasons.items())) == ("a007", "On the hot list")
    assert len({*front.titles(), *visitor.open(front.link("More articles")).titles()}) == 20
    assert "The text." in visitor.read("a000").text
    for path in ("/sections/city", "/search?q=text", "/history"):
        assert visitor.open(path).tickets == []
    assert (logged_pages(), logged_events("reader_id")) == ([], [("fan",)])
    assert (set(redis.client().scan_iter()), visitor.client.cookies) == (keys, {})


def test_the_readers_own_word_overrules_global_privacy_control(site):
    site.stock(1)
    reader = Reader(sec_gpc="1")
    assert "Your browser asked for this" in reader.open("/you").text
    reader.press(reader.open("/you"), "Turn the personal feed on")
    reader.read("a000")
    assert logged_events("type") == [("read",)]


@pytest.mark.slow
def test_with_profiling_off_nothing_is_recorded_or_used_on_any_device(ann, two_desks):
    ann.sign_up()
    ann.choose("off:category:city")
    [ticket, *_] = ann.open("/").tickets
    ann.press(ann.open("/you"), "Turn profiling off")
    before, phone = logged_pages(), Reader(sec_gpc="1")
    public = phone.open("/").titles()
    phone.sign_in()
    assert ann.open("/").titles() == phone.open("/").titles() == public
    ann.read("city000")
    assert ann.post("/seen", ticket=ticket).status == 403
    assert (logged_pages(), logged_events("type")) == (before, [("register",)])  # from the sign-up
