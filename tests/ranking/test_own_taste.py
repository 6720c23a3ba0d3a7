"""A reader's own taste against the crowd's, where articles have texts and no categories."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from newsrec.engine import recommend
from newsrec.storage.articles import facts
from newsrec.text.arrivals import analysed_on_arrival
from newsrec_core.arrays import numbers
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.recent_reads import Crowd
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import DAY, HOUR, MINUTE
from recall import similar_text
from tests.ranking.scenes import NOW, acts, signals, slate
from tests.text.prose import prose

TOPICS, COUNT = 8, 200


def of_topic(topic):
    return [number for number in range(1, COUNT + 1) if number % TOPICS == topic]


@cache
def analysed():
    rows = [
        {
            "_id": str(n),
            "number": n,
            "published_at": NOW - DAY + n * MINUTE,
            "body": prose(n, f"topic{'abcdefgh'[n % TOPICS]}", length=100),
        }
        for n in range(1, COUNT + 1)
    ]
    return [replace(facts(row), story=0) for row in analysed_on_arrival(rows)]


def site(*histories, changed=None):
    articles = [replace(each, **(changed or {}).get(each.number, {})) for each in analysed()]
    snapshot = Snapshot(Catalogue().with_articles(articles))
    if histories:
        snapshot.counters.add(signals(histories))
    return snapshot


def strangers(count):
    """Readers of five articles each, on any topic but the first."""
    unread = Random(0).sample([n for n in range(1, COUNT + 1) if n % TOPICS], 5 * count)
    return [unread[start::count] for start in range(count)]


READS = of_topic(0)[5:10]
ANN = Reader("ann", acts=acts(READS))


def on_topic(page):
    return sum(article % TOPICS == 0 for article in page.articles)


@pytest.mark.parametrize("others", [0, 3, 35])
def test_strangers_single_reads_dont_take_a_page_from_its_readers_subject(others):
    assert on_topic(slate(site(READS, *strangers(others)), ANN)) >= 9


def test_nor_does_one_stranger_who_read_the_same_article():
    snapshot = site(*strangers(30), READS, [READS[-1], 1, 2, 3, 4])
    assert on_topic(slate(snapshot, ANN)) >= 9


@pytest.mark.parametrize("readers", [3, 20])
def test_a_burst_of_reads_reaches_a_newcomers_top_three_though_others_came_after(readers):
    assert 77 in slate(site(*[[77]] * readers, READS, *strangers(30))).articles[:3]


@pytest.mark.parametrize("readers", [4, 20])
def test_a_burst_that_is_going_on_reaches_the_top_three_of_a_reader_with_a_taste(readers):
    assert 77 in slate(site(READS, *strangers(30), *[[77]] * readers), ANN).articles[:3]


def test_one_browsers_read_doesnt_lift_the_discount_from_an_article_that_a_server_reported():
    snapshot, by_browser = site(*strangers(12)), signals([[article := strangers(12)[0][0]]])
    by_browser["from_browser"] = True

    def share():
        counts = snapshot.counters.recent_reads.read_counts(Crowd.SITE, 0, NOW)
        return counts.shares(numbers([article]), NOW).sum()

    before = share()
    snapshot.counters.add(by_browser)
    assert 0 < share() < 2.1 * before


def test_where_readers_agree_the_crowd_leads():
    front_page = list(range(1, 8))
    snapshot = site(READS, *(Random(n).sample(front_page, 3) for n in range(100)))
    assert set(slate(snapshot, ANN).articles[:5]) <= set(front_page)


def test_a_storys_pieces_are_kept_apart_unless_the_reader_keeps_to_it():
    snapshot = site(READS, changed={number: {"story": 8} for number in of_topic(0)})
    assert on_topic(slate(snapshot, Reader("bob", acts=acts(READS[:2])))) == 2
    assert on_topic(slate(snapshot, ANN)) >= 9


def test_dislikes_turn_a_page_away_from_their_subject():
    both = acts([*READS, *of_topic(1)[:5]])
    assert on_topic(slate(site(), Reader("ann", acts=both))) >= 2
    both["type"][:5] = EventType.DISLIKE
    assert on_topic(slate(site(), Reader("ann", acts=both))) == 0


def test_a_dislike_makes_nothing_else_a_taste():
    page = slate(site(), Reader("ann", acts=acts(READS, EventType.DISLIKE)))
    assert on_topic(page) == 0
    assert "similar_text" not in {pick.reason.source for pick in page.picks}


def test_impressions_dont_push_reads_out_of_a_taste():
    seen = acts(of_topic(1) * 3, EventType.IMPRESSION)
    assert on_topic(slate(site(), Reader("ann", acts=np.concatenate([ANN.acts, seen])))) >= 9


OLD = {"published_at": NOW - 90 * DAY}


def test_a_subject_that_only_the_archive_has_still_reaches_its_readers():
    snapshot = site(READS, *strangers(10), changed=dict.fromkeys(of_topic(0), OLD))
    assert on_topic(slate(snapshot, ANN)) >= 8
    assert on_topic(slate(snapshot)) < 3


def test_age_counts_against_news_and_not_against_an_evergreen():
    third = slate(site(READS), ANN).articles[2]
    assert third not in slate(site(READS, changed={third: OLD}), ANN).articles[:5]
    assert (
        third in slate(site(READS, changed={third: OLD | {"kind": "evergreen"}}), ANN).articles[:3]
    )


def test_on_a_busy_site_one_close_evergreen_has_a_slot_and_no_other():
    others = [n for n in range(1, 40) if n % TOPICS]
    crowd = [Random(n).sample(others[:14], 3) for n in range(300)]
    evergreens = dict.fromkeys([*of_topic(0)[10:], *of_topic(1)[10:]], OLD | {"kind": "evergreen"})
    assert on_topic(slate(site(*crowd), ANN)) == 0
    page = slate(site(*crowd, changed=evergreens), ANN)
    [pick] = [pick for pick in page.picks if pick.article in evergreens]
    assert (pick.article % TOPICS, pick.reason.source) == (0, "similar_text")
    long_ago = acts(READS[:1])
    long_ago["time"] -= 90 * DAY
    assert on_topic(slate(site(*crowd, changed=evergreens), Reader("ann", acts=long_ago))) == 0


@pytest.mark.parametrize(("kind", "hours"), [("evergreen", 3), ("news", 1)])
def test_in_a_large_archive_an_old_article_is_found_within_hours(monkeypatch, kind, hours):
    for name in ("NEWEST", "OLDER"):
        monkeypatch.setattr(similar_text, name, 50)
    read, old = (replace(analysed()[n - 1], neighbours=b"") for n in of_topic(0)[-2:])
    fillers = [Article(n, str(n), NOW - n * HOUR) for n in range(201, 399)]
    old = replace(old, published_at=NOW - 90 * DAY, kind=kind)
    snapshot = Snapshot(Catalogue().with_articles([read, old, *fillers]))
    reader = Reader("ann", acts=acts([read.number]))
    pages = [recommend(Query(reader, NOW + n * HOUR), snapshot, Policy())[0] for n in range(3)]
    assert sum(old.number in page.articles for page in pages) == hours
