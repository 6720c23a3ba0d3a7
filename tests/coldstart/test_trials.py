from collections import Counter

import pytest

from newsrec_core.event import EventType
from newsrec_core.time import DAY, HOUR
from tests.ranking.scenes import NOW, signals, site, slate

NEW = range(31, 35)


def established():
    """Thirty well-read articles, and four of the last hour."""
    snapshot = site(34, published_at=lambda n: NOW - (HOUR if n in NEW else DAY))
    snapshot.counters.add(signals([[n] for n in range(1, 31)] * 20))
    return snapshot


def trials(snapshot, pages, **settings):
    slates = (slate(snapshot, seed=seed, **settings) for seed in range(pages))
    return [pick for each in slates for pick in each.picks if pick.article in NEW]


@pytest.mark.parametrize(("share", "picks"), [(0, 0), (0.05, 100), (0.1, 200), (0.2, 400)])
def test_new_articles_get_the_share_of_slots_that_is_set(share, picks):
    assert len(trials(established(), 200, fresh_share=share)) == pytest.approx(picks, rel=0.2)


@pytest.mark.slow
def test_the_recorded_chance_undoes_the_luck_of_the_draw():
    snapshot = established()
    snapshot.counters.add(signals([[31]] * 15, kind=EventType.IMPRESSION, position=1))
    tried = trials(snapshot, 1000)
    assert {pick.reason.source for pick in tried} == {"trial"}
    for article in NEW:
        pages = sum(1 / pick.chance for pick in tried if pick.article == article)
        assert pages == pytest.approx(1000, rel=0.3)


def test_an_article_that_readers_keep_passing_over_loses_its_trial():
    snapshot = established()
    snapshot.counters.add(signals([[31]] * 200, kind=EventType.IMPRESSION, position=1))
    counts = Counter(pick.article for pick in trials(snapshot, 200))
    assert counts[31] < 5 < 40 < min(counts[article] for article in NEW[1:])
