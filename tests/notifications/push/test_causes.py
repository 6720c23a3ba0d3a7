"""What calls for a notification, and what must never go out."""

from unittest import mock

import pytest

from newsrec.base import clock
from newsrec.models import Notification
from newsrec.notifications.push import fan_out, queues
from newsrec_core.time import HOUR
from tests.notifications.push.workers import inbox, like, settle, watch
from tests.related.newsroom import publish_topics, take_turn
from tests.social.people import follow, relate, set_up
from tests.text.prose import prose


@pytest.fixture
def friends(site):
    follow(site, "a>b1", "a>b2")
    return site.stock(3, category="City", publisher="Echo")


def test_two_friends_make_one_notification_with_their_names(site, friends):
    set_up(site, "b1", name="Bea")
    set_up(site, "b2", name="<Bo>")
    like(site, "a000", "b1", "b1", "stranger")
    site.send(("b2", "a000", "read"), ("b2", "a000", "collect"))
    assert inbox(site) == []
    site.send(("b2", "a000", "share"))
    assert inbox(site) == [("a000", ["b1", "b2"])]
    like(site, "a000", "b2")
    [item] = site.page("a", "notifications")["items"]
    assert (item["text"], item["seen"]) == ("Liked or shared by Bea and <Bo>", False)
    opened = {"opened": item["id"]}
    site.http.post("/readers/a/notifications", json=opened).raise_for_status()
    assert site.page("a", "notifications")["items"][0]["seen"]
    assert site.http.post("/readers/b1/notifications", json=opened).status_code == 404


def test_friends_must_agree_within_the_window_and_k_is_a_setting(site, friends, configure):
    early = clock.now() - 7 * HOUR
    site.send({"reader_id": "b1", "article_id": "a000", "type": "like", "time": early})
    like(site, "a000", "b2")
    assert inbox(site) == []
    configure(push_friends=1)
    like(site, "a001", "b2")
    assert inbox(site) == [("a001", ["b2"])]


def test_friends_who_follow_an_account_are_news_unless_the_reader_does_too(site, friends, tmp_path):
    (tmp_path / "f.csv").write_text("reader_id,followed_id\nb1,imported\nb2,imported\na,known\n")
    site.run("import", "follows", tmp_path / "f.csv")
    follow(site, *(f"{friend}>{id}" for id in ("a", "known", "c") for friend in ("b1", "b2")))
    assert inbox(site) == [("c", ["b1", "b2"])]
    relate(site, "blocks", "c>a")
    assert inbox(site) == []


def test_a_merged_friend_stays_in_the_notifications_that_name_them(site, friends):
    follow(site, "b1>c", "b2>c")
    like(site, "a000", "b1", "b2")
    assert inbox(site) == [("c", ["b1", "b2"]), ("a000", ["b1", "b2"])]
    for source, target in (("b1", "bea"), ("c", "cat")):
        set_up(site, target, name=target)
        site.http.post(f"/readers/{target}/merge", json={"from": source}).raise_for_status()
    assert inbox(site) == [("cat", ["bea", "b2"]), ("a000", ["bea", "b2"])]
    site.http.post("/readers/bea/merge", json={"from": "b2"}).raise_for_status()
    assert inbox(site) == [("cat", ["bea"]), ("a000", ["bea"])]


def test_likes_that_come_before_their_article_count_when_it_does(site, friends, pass_time):
    like(site, "late", "b1", "b2")
    pass_time(1000)
    site.publish("late")
    assert inbox(site) == [("late", ["b1", "b2"])]


def test_a_followed_account_publishes_now_or_on_schedule_or_goes_live(site, pass_time):
    site.publish("before", author="Ann Lee")
    pass_time(1000)
    follow(site, "a>author:ann lee", "b>publisher:Echo", "c>jo")
    assert inbox(site) == []
    site.publish("archive", author="Ann Lee", published_at=clock.now() - 9 * HOUR)
    site.publish("later", author="jo", published_at=clock.now() + HOUR)
    site.publish("now", author="Ann Lee", publisher="Echo")
    assert inbox(site) == [("now", ["author:ann lee"])]
    assert (inbox(site, "b"), inbox(site, "c")) == ([("now", ["publisher:echo"])], [])
    pass_time(2 * HOUR)
    assert inbox(site, "c") == [("later", ["jo"])]
    site.http.post("/readers/jo/live", json={}).raise_for_status()
    assert inbox(site, "c")[1:] == [("jo", ["jo"])]


def test_a_followed_story_moves_once_its_new_piece_is_analysed(site):
    publish_topics(published_at=0)
    site.publish("first", body=prose(50, "arts", event="prize"))
    take_turn(site)
    site.http.put("/readers/a/stories/first").raise_for_status()
    site.publish("second", body=prose(51, "arts", event="prize"))
    site.publish("other", body=prose(52, "arts"))
    assert inbox(site) == []
    take_turn(site)
    assert inbox(site) == [("second", [])]


def test_breaking_news_reaches_every_reader_once_but_not_those_who_said_no(site, friends):
    site.profile("profiled")
    site.send(("active", "a001", "read"), ("informed", "a000", "read"))
    set_up(site, "b1", notifications=False)
    site.http.put("/readers/b2/opt-out")
    answers = [site.http.post("/breaking", json={"article_id": id}) for id in ("a000", "a000", "x")]
    assert [answer.status_code for answer in answers] == [202, 202, 404]
    assert [answer.json()["sent"] for answer in answers[:2]] == [True, False]
    told = {id for id in ("a", "b1", "b2", "profiled", "active", "informed") if inbox(site, id)}
    assert told == {"a", "profiled", "active"}


def test_breaking_news_reaches_those_whom_a_failed_try_had_enrolled(site, friends, monkeypatch):
    site.send(("active", "a001", "read"))
    site.http.post("/breaking", json={"article_id": "a000"})
    watch()
    reach_others = fan_out.reach_others

    def fail_and_try_again(*arguments):
        with mock.patch.object(queues, "send", side_effect=OSError), pytest.raises(OSError):
            reach_others(*arguments)
        reach_others(*arguments)

    monkeypatch.setattr(fan_out, "reach_others", fail_and_try_again)
    assert inbox(site, "active") == [("a000", [])]


EXCLUSION = {"action": "exclude", "articles": ["a000"]}
BARS = {
    "withdrawn": lambda site: site.http.delete("/articles/a000"),
    "excluded": lambda site: site.http.put("/rules/no", json=EXCLUSION),
    "publisher muted": lambda site: relate(site, "mutes", "a>publisher:echo"),
    "friends hidden": lambda site: (relate(site, "mutes", "a>b1"), relate(site, "blocks", "b2>a")),
    "friends private": lambda site: [set_up(site, f"b{n}", shares_activity=False) for n in (1, 2)],
}


@pytest.mark.parametrize("bar", BARS)
def test_what_is_barred_leaves_the_inbox_at_once_and_is_not_sent(site, friends, bar):
    like(site, "a000", "b1", "b2")
    assert len(inbox(site)) == 1
    BARS[bar](site)
    assert inbox(site) == []
    Notification.objects.all().delete()
    site.send(("b1", "a000", "share"))
    settle()
    assert not Notification.objects.exists()


def test_nothing_goes_out_that_was_read_or_sent_even_as_a_copy(site, friends):
    for pair in ("read", "sent"):
        for id in (pair, f"{pair} copy"):
            body = " ".join(f"{pair}{number}" for number in range(80))
            site.publish(id, title=f"{pair}1 {pair}2 {pair}3 {id}", body=body)
    site.send(("a", "read", "read"))
    for id in ("read", "read copy", "sent", "sent copy"):
        like(site, id, "b1", "b2")
    assert inbox(site) == [("sent", ["b1", "b2"])]


def test_an_inbox_loses_an_erased_friends_name_and_goes_where_its_reader_does(site, friends):
    like(site, "a000", "b1", "b2")
    site.http.delete("/readers/b1")
    assert inbox(site) == [("a000", ["b2"])]
    site.http.post("/readers/b2/merge", json={"from": "a"})
    assert Notification.objects.get().reader.id == "b2"
    site.http.delete("/readers/b2")
    assert not Notification.objects.exists()


def test_an_advert_makes_no_notification_and_hides_no_news(site):
    follow(site, "a>author:Kim")
    site.http.put("/rules/paid", json={"action": "pin", "articles": ["ad"]}).raise_for_status()
    site.publish("news", author="Kim")
    site.publish("ad", author="Kim", kind="sponsored")
    assert [id for id, _ in inbox(site)] == ["news"]
    assert site.http.post("/breaking", json={"article_id": "ad"}).status_code == 400
    site.publish("news", author="Kim", kind="sponsored")
    assert inbox(site) == []


def test_news_reaches_those_who_read_or_chose_its_language_or_have_none_of_the_sites(site):
    site.publish("rugby", language="en")
    site.stock(2, "es", language="es")
    site.send(("fan", "rugby", "read"), ("both", "rugby", "read"), ("both", "es000", "read"))
    site.profile("chose", languages=["es"])
    site.profile("dutch", languages=["nl"])
    site.http.post("/breaking", json={"article_id": "es001"}).raise_for_status()
    settle()
    inboxes = {id: site.page(id, "notifications") for id in ("fan", "both", "chose", "dutch")}
    texts = [[item["text"] for item in each["items"]] for each in inboxes.values()]
    assert texts == [[], ["Breaking news"], ["Última hora"], ["Breaking news"]]


def test_a_stray_article_keeps_breaking_news_from_nobody(site):
    site.stock(100, "es", language="es")
    site.publish("stray", language="en")
    site.profile("ana", languages=["es"])
    site.profile("tom", languages=["en"])
    for id in ("es000", "stray"):
        site.http.post("/breaking", json={"article_id": id}).raise_for_status()
    settle()
    assert [len(site.page(id, "notifications")["items"]) for id in ("ana", "tom")] == [2, 2]
