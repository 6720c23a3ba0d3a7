"""Which article and page a subscription is credited to, and how often it counts."""

from datetime import timedelta
from itertools import permutations

import pytest

from newsrec.base import clock
from newsrec.base.time import as_datetime, format_time
from newsrec.models import Lapse
from newsrec.models.rollups import ArticleGroup, ArticleHour, Conversion
from newsrec.retention.trimming import trim
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.pages.home_page import RAIL, TOP, HomePage
from tests.reports.asking import event, report, table
from tests.web.api.test_tokens import Bearer


def credited(by="article"):
    return table(by, "subscriptions")


def test_it_goes_to_the_last_read_and_the_page_that_led_there(site, roll_up, pass_time):
    a, b = site.stock(2)
    page = HomePage(site, "ann", RAIL)
    HomePage(site, "ann", TOP)
    for article in (a, b):
        pass_time(MINUTE)
        page.report("read", article)
    site.send(event("ann", b, dwell_seconds=9), event("ann", None, "register"))
    site.send(event("ann", None, "subscribe"), event("bob", a, "subscribe"))
    site.send(event("cy", a, ago=DAY + HOUR), event("cy", None, "subscribe"))
    roll_up()
    assert credited() == {a: 1, b: 1, None: 1}
    assert credited("module") == {"rail": 1, None: 2}
    assert table("surface", "registrations") == {"side": 1}
    assert not any(each.objects.filter(article=0) for each in (ArticleHour, ArticleGroup))


def test_a_read_that_arrives_later_takes_the_credit(site, roll_up):
    for late, expected in [
        (event("ann", None, "subscribe", 2 * DAY), None),
        (event("ann", "a", ago=3 * DAY - MINUTE), "a"),
        (event("ann", "b", ago=2 * DAY + HOUR), "b"),
        (event("ann", "after", ago=2 * DAY - HOUR), "b"),
    ]:
        site.send(late)
        roll_up()
        assert credited() == {expected: 1}


def test_only_a_readers_first_counts_in_whatever_order_they_come(site, roll_up):
    site.send(event("ann", "a", "subscribe", MINUTE), event("ann", "b", "subscribe"))
    roll_up()
    assert credited() == {"a": 1}
    site.send(event("ann", "c", "subscribe", 30 * DAY))
    roll_up()
    assert credited() == {}
    assert table("article", "subscriptions", first=as_datetime(clock.now()) - timedelta(31)) == {
        "c": 1
    }


def say(site, reader, subscriber, ago=0):
    word = {"subscriber": subscriber, "subscriber_as_of": format_time(clock.now() - ago)}
    site.http.put(f"/readers/{reader}", json=word).raise_for_status()


def test_a_return_after_a_lapse_counts_and_its_renewal_does_not(site, roll_up):
    site.send(event("ann", "joined", "subscribe", 5 * DAY), event("ann", "a", "register", 5 * DAY))
    for ago in (4 * DAY, 3 * DAY):
        say(site, "ann", False, ago)
        say(site, "bob", False, ago)
    site.send(event("ann", "back", "subscribe", 2 * DAY), event("ann", "b", "register", 2 * DAY))
    say(site, "ann", True, 2 * DAY)
    site.send(event("ann", "renewed", "subscribe", DAY))
    roll_up()
    assert credited() == {"joined": 1, "back": 1}
    assert table("article", "registrations") == {"a": 1}
    assert Lapse.objects.count() == 1

    site.http.post("/readers/anna/merge", json={"from": "ann"}).raise_for_status()
    roll_up()
    assert credited() == {"joined": 1, "back": 1}
    site.http.delete("/readers/anna").raise_for_status()
    assert not Lapse.objects.exists()


def test_a_return_counts_in_whatever_order_it_is_told(site, roll_up):
    steps = (
        lambda reader: site.send(event(reader, "joined", "subscribe", 3 * DAY)),
        lambda reader: say(site, reader, False, 2 * DAY),
        lambda reader: site.send(event(reader, "back", "subscribe", DAY)),
    )
    for turn in zip(*permutations(steps), strict=True):
        for reader, step in enumerate(turn):
            step(f"r{reader}")
        roll_up()
    assert credited() == {"joined": 6, "back": 6}


def test_a_merge_moves_the_credit_and_an_erasure_leaves_it(site, roll_up):
    site.send(event("guest", "a", ago=HOUR), event("ann", None, "subscribe", MINUTE))
    site.send(event("phone", "b", "subscribe"))
    roll_up()
    assert credited() == {None: 1, "b": 1}
    for source in ("guest", "phone"):
        site.http.post("/readers/ann/merge", json={"from": source}).raise_for_status()
    roll_up()
    assert credited() == {"a": 1}
    site.http.delete("/readers/ann").raise_for_status()
    roll_up()
    assert credited() == {"a": 1}


def test_one_networks_browsers_cannot_run_up_subscriptions(site, roll_up):
    for number, article in enumerate(site.stock(6)):
        made_up = {"reader_id": f"r{number}", "article_id": article, "type": "subscribe"}
        Bearer(site, f"r{number}").send(made_up).raise_for_status()
    site.send(event("r5", None, "subscribe"))
    roll_up()
    assert credited() == {"a000": 1, None: 1}


@pytest.mark.slow
def test_a_renewal_is_not_new_once_retention_has_passed(site, roll_up, pass_time):
    for _ in range(2):
        pass_time(402 * DAY)
        site.send(event("ann", "a"), event("bob", "a"))
        roll_up()
        trim(clock.now())
        site.send(event("ann", None, "subscribe"))
        roll_up()
    trim(clock.now())
    assert (report("article").total.subscriptions, Conversion.objects.count()) == (0, 1)
