"""The budget, its bar and quiet hours; and fan-out, by partition and by queue."""

import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from newsrec.base import clock
from newsrec.models import Held, Notification, Trigger
from newsrec.notifications.push import fan_out, queues
from newsrec.notifications.push.candidates import NotificationEvent
from newsrec.social import changes
from newsrec.social.changes import RelationChange
from newsrec.storage import articles
from newsrec_core.time import DAY, HOUR
from tests.notifications.push.workers import inbox, like, settle, watch, work
from tests.social.people import follow, number_of, unfollow

FRIENDS = ("b1", "b2", "b3", "b4")


@pytest.fixture(autouse=True)
def noon(pass_time):
    """In UTC, tomorrow."""
    pass_time(DAY - clock.now() % DAY + 12 * HOUR)


def about(site, reader="a"):
    return [subject for subject, _ in inbox(site, reader)]


def test_the_bar_rises_so_that_the_last_goes_to_the_best_and_tomorrow_starts_anew(site, pass_time):
    follow(site, *(f"a>{friend}" for friend in FRIENDS))
    ids = site.stock(6)
    for id, agreeing in zip(ids, (2, 2, 2, 4, 4), strict=False):
        like(site, id, *FRIENDS[:agreeing])
    assert about(site) == ["a000", "a001", "a003"]
    pass_time(13 * HOUR)
    like(site, ids[5], "b1", "b2")
    assert about(site)[3:] == ["a005"]


def test_the_days_first_by_friends_clears_a_bar_that_an_author_does_not(site):
    follow(site, "a>b1", "a>b2", "a>author:jo")
    liked = site.stock(2)
    for id in ("one", "two", "three"):
        site.publish(id, author="Jo")
        settle()
    for id in liked:
        like(site, id, "b1", "b2")
    assert about(site) == ["one", "two", "a000"]


def test_the_budget_holds_when_workers_meet_on_one_reader(site):
    follow(site, "a>b")
    numbers = [articles.get(id)["number"] for id in site.stock(6)] * 2
    reader, start = number_of("a"), Barrier(len(numbers))

    def notify(article):
        start.wait()
        fan_out.notify(NotificationEvent("breaking", clock.now(), article), [reader], wide=False)
        connection.close()

    with ThreadPoolExecutor(len(numbers)) as pool:
        list(pool.map(notify, numbers))
    assert len(set(about(site))) == Notification.objects.count() == 3


def test_what_friends_took_back_in_the_night_is_not_told(site, pass_time):
    one, two, three = FRIENDS[:3]
    follow(site, *(f"a>{friend}" for friend in FRIENDS))
    site.profile("a", timezone="Pacific/Noumea")  # 23:00
    unliked, unfollowed, kept = site.stock(3)
    for id, friends in ((unliked, (one, two)), (unfollowed, (one, three)), (kept, (one, two))):
        like(site, id, *friends)
    site.send((two, unliked, "unlike"))
    unfollow(site, f"a>{three}")
    pass_time(8 * HOUR)
    assert about(site) == [kept]


def test_a_spree_of_follows_leaves_room_for_a_like(site):
    follow(site, *(f"a>{friend}" for friend in FRIENDS), *(f"{friend}>a" for friend in FRIENDS))
    for other in "xyz":
        follow(site, *(f"{friend}>{other}" for friend in FRIENDS))
        about(site)
    like(site, site.stock(1)[0], *FRIENDS[:2])
    assert about(site) == ["x", "y", "a000"]


@pytest.mark.slow
def test_quiet_hours_are_the_readers_own_and_the_best_comes_when_they_end(site, pass_time):
    follow(site, *(f"{id}>{friend}" for id in ("a", "paris", "unknown") for friend in FRIENDS))
    site.profile("a", timezone="Pacific/Noumea")  # 23:00
    site.profile("paris", timezone="Europe/Paris")
    for id, agreeing in zip(site.stock(5), (2, 2, 2, 3, 4), strict=True):
        like(site, id, *FRIENDS[:agreeing])
    assert [len(about(site, id)) for id in ("a", "paris", "unknown")] == [0, 3, 3]
    assert Held.objects.count() == 3
    site.send(("a", "a003", "read"))
    pass_time(7 * HOUR)
    assert about(site) == []
    pass_time(HOUR)
    assert (about(site), Held.objects.count()) == (["a004", "a000"], 0)


@pytest.mark.slow
def test_any_number_of_partitions_gives_the_same_notifications(site, configure, monkeypatch):
    monkeypatch.setattr(queues, "CHUNK", 8)
    monkeypatch.setattr(queues, "QUICK_READERS", 20)
    chance, ids = random.Random(0), [f"r{number}" for number in range(24)]
    follows = {(id, other) for id in ids for other in [*chance.sample(ids, 5), "r0"] if other != id}
    changes.apply([RelationChange(*pair) for pair in sorted(follows)])
    site.send(*((id, a, "like") for a in site.stock(4) for id in ["r0", *chance.sample(ids, 6)]))
    site.http.post("/breaking", json={"article_id": "a000"})
    results = []
    for partitions in (1, 2, 5):
        configure(push_partitions=partitions)
        Notification.objects.all().delete()
        Trigger.objects.update(waiting=True)
        done = settle()
        for queue, _, (_, readers, _) in (task for task in done if task[1] == "notify"):
            assert {reader % partitions for reader in readers} == {int(queue[-1])}
        assert len({queue[-1] for queue, *_ in done}) == partitions
        rows = Notification.objects.values_list("reader", "subject", "kind", "context")
        results.append(sorted(rows))
    assert results[0] == results[1] == results[2] and len(results[0]) > 30


def test_a_wide_fan_out_has_a_queue_of_its_own_and_a_lone_like_starts_none(site, monkeypatch):
    monkeypatch.setattr(queues, "CHUNK", 4)
    monkeypatch.setattr(queues, "QUICK_READERS", 5)
    changes.apply([RelationChange(f"fan{number}", "star") for number in range(10)])
    follow(site, "a>star", "a>b")
    site.stock(1)
    site.send(("star", "a000", "like"))
    assert settle() == []
    site.http.post("/readers/star/live", json={})
    site.send(("b", "a000", "like"))
    watch()
    work(wide_queues=[False])
    assert list(Notification.objects.values_list("reader__id", "kind")) == [("a", "liked")]
    assert [name for _, name, _ in work()] == ["sweep"] * 3
    assert Notification.objects.filter(kind="live").count() == 11
