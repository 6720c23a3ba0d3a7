"""What the weekly mail says."""

import re
from itertools import count

import pytest

from exposure.record import Exposure
from newsrec.audit.entries import COMMAND_LINE
from newsrec.base import clock
from newsrec.experiments import holdback
from newsrec.experiments.jobs import EXPERIMENTS
from newsrec.pages.serving import new_request_id
from newsrec.reports.spans import Span
from newsrec.storage import articles
from newsrec.storage.log import exposures
from newsrec.weekly.digest import digest_of
from newsrec_core.time import DAY
from tests.experiments.running import start, step
from tests.headlines.newsroom import BOLD, Newsroom
from tests.reports.asking import event
from tests.web.desk.staff import number_of

ADDED, OVERLOOKED = "What recommendations added", "Good pieces that were shown too little"
_readers = count()


@pytest.fixture
def says(roll_up):
    def run(heading, editions=()):
        roll_up()
        span = Span.asked(None, None, now := clock.now())
        digest = digest_of(span, frozenset(editions), articles.catalogue(), now)
        [section] = [each for each in digest.sections if each.heading == heading]
        return [*section.paragraphs, *(f"{e.title}: {e.note}" for e in section.entries)]

    return run


def new(readers):
    return [f"reader{next(_readers)}" for _ in range(readers)]


def read(site, article, times, ago=0, subscribers=0, **fields):
    ids = new(times)
    site.send(*(event(id, article, ago=ago, **fields) for id in ids))
    site.send(*(event(id, article, "subscribe", ago) for id in ids[:subscribers]))


def show(site, article, ids, clicks=0, surface=None):
    now, items = clock.now(), [(number_of(article), "hot", 1, 1.0)]
    pages = []
    for id in ids:
        arms = site.state.site_cache.treatment(id).arms
        rest = ("recommended", surface, None, None, False, "0/0", arms, items)
        pages.append(Exposure(new_request_id(now), id, now, *rest))
    exposures.append(pages)
    clicked = pages[:clicks]
    site.send(
        *(event(p.reader_id, article, request_id=p.request_id, dwell_seconds=30) for p in clicked)
    )


def test_an_empty_week_is_said_to_be_empty(site, says):
    site.stock(1)
    read(site, "a000", 3, ago=8 * DAY)
    assert says("The week") == [
        "No reads were recorded. The week before had 3. "
        "If the site had readers, check that it reports them.",
        "No reading time was reported.",
        "No subscriptions were reported, in this week or the one before.",
    ]
    assert says(ADDED)[0].startswith("No holdback is running")
    assert says(OVERLOOKED)[0].startswith("Nothing was recommended")
    assert says("What the headline tests found") == ["No headline test ran."]


def test_only_large_numbers_change_in_per_cent(site, says):
    site.publish("bridge", category="City", editions=["North"])
    site.publish("derby", category="Sport", editions=["South"])
    read(site, "bridge", 40, 8 * DAY, subscribers=1, dwell_seconds=60)
    read(site, "bridge", 50, subscribers=3, dwell_seconds=36)
    read(site, "derby", 10)
    # The seven days up to now touch eight dates, except in the last hour of a day.
    assert [re.sub("[67] days", "N days", line) for line in says("The week")] == [
        "Articles were read 60 times, up 50% from 40 the week before.",
        "Readers spent 30 minutes reading, down 25% from 40 minutes the week before. "
        "A read lasted 36 seconds on average, of the 50 that were timed.",
        "3 readers subscribed, against 1 the week before. With so few, that may be chance.",
        "The comparisons may mislead, as N days of this week had no reads at all.",
        "The comparisons may mislead, as N days of the week before had no reads at all.",
    ]
    assert says("Most read") == [
        "The sections with the most reads were City (50), Sport (10).",
        "bridge: 50 reads, 36 seconds on average, 3 subscriptions.",
        "derby: 10 reads.",
    ]
    assert says("Most read", ["south"]) == ["derby: 10 reads."]


def test_a_piece_is_overlooked_only_on_evidence_and_while_it_can_still_be_shown(site, says):
    for id in site.stock(10, "lead"):
        show(site, id, new(120), clicks=6)
    for id in ("clicked", "lucky", "held", "gone"):
        site.publish(id)
    show(site, "clicked", new(20), clicks=9)
    show(site, "clicked", new(200), surface="newsletter")
    show(site, "lucky", new(4), clicks=2)
    show(site, "gone", new(20), clicks=12)
    site.http.delete("/articles/gone")
    read(site, "held", 20, dwell_seconds=200)
    assert says(OVERLOOKED) == [
        "The most shown pieces were shown about 120 times.",
        "held: Never shown. Its readers stayed for 3 minutes, against 63 seconds in general.",
        "clicked: Shown 20 times. 45% of those led to a read, against 6.7% for all pieces.",
    ]


def test_a_paid_piece_must_sell_better_than_other_paid_pieces(site, says):
    site.publish("lead")
    show(site, "lead", new(100), clicks=100)
    for id, reads, subscribers in (("usual", 20, 2), ("average", 20, 2), ("seller", 10, 4)):
        site.publish(id, access="paywall")
        read(site, id, reads, subscribers=subscribers)
    assert says(OVERLOOKED)[1:] == ["seller: Never shown. It led to 4 subscriptions from 10 reads."]


@pytest.mark.slow
def test_the_holdback_gets_the_hot_list_and_the_mail_gives_its_interval(site, says):
    site.stock(6, "city", category="City")
    site.stock(6, "food", category="Food")
    assert holdback.start(COMMAND_LINE) and not holdback.start(COMMAND_LINE)
    site.settle()
    assert says(ADDED) == ["A holdback is running, but none of its readers has been counted yet."]
    ids = new(900)
    show(site, "city000", ids[:1], clicks=0)
    EXPERIMENTS.run()
    assert says(ADDED)[-1] == "That is too few to say anything. Each group needs at least 30."
    held = [id for id in ids if not site.state.site_cache.treatment(id).policy.personalise]
    others = [id for id in ids if id not in held]
    show(site, "city000", held, clicks=len(held) // 4)
    show(site, "city000", others, clicks=len(others) * 3 // 4)
    EXPERIMENTS.run()
    arms = site.get(f"/experiments/{holdback.unended().name}/report")["arms"]
    found, (_, design, reads, _) = arms[1]["reads"], says(ADDED)
    assert f"{len(others)} readers who get personal picks with {len(held)} who get" in design
    assert reads.startswith(f"Reads per reader: {found['lift']:.0%} higher than in the holdback")
    assert f"95% sure: from {found['low']:+,.0%} to " in reads
    site.send((others[0], "city000", "subscribe"))
    EXPERIMENTS.run()
    assert says(ADDED)[-1] == "Subscriptions per reader: too little to go on yet."
    assert "only in the mail for all" in says(ADDED, ["North"])[-1]

    for reader in (held[-1], others[-1]):
        site.send((reader, "food000", "read"), (reader, "food000", "like"))
    site.settle()
    assert site.ids(held[-1], peek=True) == site.ids(held[-1], "hot", peek=True)
    assert site.ids(others[-1], peek=True) != site.ids(others[-1], "hot", peek=True)
    layout = site.http.post(f"/readers/{held[-1]}/layout", json={"modules": [{"name": "top"}]})
    assert {item["source"] for item in layout.json()["modules"][0]["items"]} <= {"hot", "newest"}


def test_another_kind_of_holdback_is_not_passed_off_as_that(site, says, configure):
    site.stock(1)
    start(site, holdback=True)
    site.settle()
    show(site, "a000", new(1), clicks=0)
    EXPERIMENTS.run()
    assert "not recommendations as a whole" in says(ADDED)[0]
    configure(demo=True)
    assert "the most popular articles. They are simulated" in says(ADDED)[0]
    step(site, "pause")
    assert says(ADDED) == ["The holdback is paused, so we can’t say what recommendations added."]


def test_a_headline_test_is_told_in_its_own_words(site, says):
    (newsroom := Newsroom(site)).start()
    newsroom.show("plain", 100, 2, dwell=60)
    newsroom.show("bold", 100, 30, dwell=60)
    newsroom.result()
    ran, found = says("What the headline tests found")
    assert ran == "1 test ran." and f"“{BOLD}”" in found and "more lasting reads" in found


def test_it_says_how_many_recommendations_led_to_a_read(site, says):
    site.stock(3)
    site.send(("ann", site.ids("ann")[0], "read"))
    assert says(ADDED)[0].startswith("Of 3 recommendations, 1 led to a read.")
