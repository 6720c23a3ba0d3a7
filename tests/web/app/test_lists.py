"""For you, Hot, sections, search, Saved and History."""

from newsrec.base import clock
from newsrec_core.time import DAY, HOUR
from tests.web.app.readers import Reader


def test_for_you_and_hot_repeat_nothing_until_all_is_served(site, ann):
    ids = site.stock(30)
    first, hot = ann.open("/"), ann.open("/hot")
    last = ann.open(first.link("More articles"))
    assert sorted(first.titles() + hot.titles() + last.titles()) == ids
    assert "That’s all for now." in last.text
    assert ann.open(first.link("More articles")).titles() == last.titles()
    again = ann.open("/")
    assert "You’re up to date." in again.text
    assert set(again.reasons.values()) == {"You haven't opened this yet"}


def test_the_feed_is_personal_from_the_first_read_and_says_why(site, ann):
    sport = site.stock(8, "sport", hours_old=5, category="Sport")
    site.stock(40, "city", category="City")
    assert set(Reader().open("/").reasons.values()) <= {"Among the latest", "Just published"}
    ann.read(sport[0])
    reasons = ann.open("/").reasons
    for_sport = {title for title, why in reasons.items() if why == "From your interest in Sport"}
    assert set() < for_sport <= set(sport[1:])
    assert "From your interest in City" not in reasons.values()


def test_an_empty_site_says_so(ann):
    assert "There is nothing to read just now." in ann.open("/").text


def test_a_section_is_its_standing_articles_newest_first(site, ann):
    name = "Arts / Film?"
    older = site.stock(12, "old", hours_old=2, category=name)
    site.stock(3, "other", category="City")
    site.publish("later", category=name, published_at=clock.now() + HOUR)
    site.publish("expired", category=name, expires_at=clock.now() - 1)
    site.stock(1, "new", category=name)
    first = ann.open(ann.open("/sections").link(name))
    second = ann.open(first.link("More articles"))
    assert first.titles()[0] == "new000"
    assert sorted(first.titles()[1:] + second.titles()) == older
    assert set(first.reasons.values()) == {f"Latest in {name}"}
    assert second.link("More articles") is None


def test_search_needs_every_word_and_puts_headlines_then_exact_forms_then_the_newest_first(
    site, ann
):
    for title, hours_old, body in [
        ("Cafes by the trams", 1, ""),
        ("Cafe by the tram", 2, ""),
        ("Lunch", 1, "A cafe near the tram stop."),
        ("Tram hits café", 9, ""),
        ("Tram fares", 0, ""),
        ("武汉电车恢复运行", 0, ""),
        ("Withdrawn cafe tram", 0, ""),
    ]:
        site.publish(title, body=body, published_at=clock.now() - hours_old * HOUR)
    site.http.delete("/articles/Withdrawn cafe tram")
    site.settle()
    found = ann.open("/search?q=TRAM+cafe")
    assert found.titles() == ["Cafe by the tram", "Tram hits café", "Cafes by the trams", "Lunch"]
    assert "4 articles" in found.text
    assert ann.open("/search?q=电车").titles() == ["武汉电车恢复运行"]
    assert "No article has all of those words." in ann.open("/search?q=$where%00").text


def test_saved_and_history_list_the_latest_first(site, ann, pass_time):
    site.stock(3)
    for id in ("a001", "a000", "a002"):
        ann.press(ann.read(id), "Save")
        pass_time(HOUR)
    ann.press(ann.read("a000"), "Save")
    assert ann.open("/saved").reasons == {"a002": "Saved 1 hour ago", "a001": "Saved 3 hours ago"}
    pass_time(2 * DAY)
    assert ann.open("/history").titles() == ["a000", "a002", "a001"]
    assert set(ann.open("/history").reasons.values()) == {"Read 2 days ago"}
    assert Reader().open("/history").titles() == []


def test_history_reaches_further_back_than_a_readers_state(site, ann, configure):
    configure(remembered_reads=2)
    ids = site.stock(5)
    for id in ids:
        ann.read(id)
    assert ann.open("/history").titles() == ids[::-1]


def test_a_bad_address_gets_a_page_that_says_so(site, ann):
    site.stock(1, category="City")
    for path, status in {
        "/nowhere": 404,
        "/articles/999": 404,
        f"/articles/{'9' * 30}": 404,
        "/sections/nothing": 404,
        "/sections/city?page=0": 404,
        "/sections/city?page=²": 404,
        f"/search?q={'a' * 201}": 400,
        "/language/xx": 404,
        "/reset/1/token": 403,
    }.items():
        page = ann.open(path)
        assert (page.status, page.link("To the front page")) == (status, "/"), path


def test_reading_goes_on_while_redis_is_down(site, ann, redis_down):
    site.stock(3, body="The text.")
    with redis_down():
        assert len(ann.open("/").titles()) == 3
        assert "The text." in ann.read("a000").text
        assert ann.open("/history").titles() == ["a000"]
