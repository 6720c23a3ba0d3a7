from random import Random

import numpy as np
import pytest

from exposure.history import Histories
from exposure.signals import event_signals
from newsrec import engine
from newsrec_core.arrays import numbers
from newsrec_core.event import SOMEWHERE, Events, EventType, context_code
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from tests.ranking.scenes import NOW, acts, signals, site


def features(snapshot, articles, reads=()):
    query = Query(Reader("ann", acts=acts(reads)), NOW, candidates=numbers(articles))
    table = engine.score(query, snapshot, Policy()).features
    return dict(zip(engine.FEATURES, table.tolist(), strict=True))


def test_every_feature_has_a_name_of_its_own():
    assert len(set(engine.FEATURES)) == len(engine.FEATURES)


@pytest.mark.parametrize("reads", [(), (1,), (999,)], ids=["new", "known", "unknown article"])
def test_features_are_finite_on_a_site_with_no_reads_categories_or_times(reads):
    assert np.isfinite(list(features(site(5, published_at=0), [2, 3], reads).values())).all()


def test_a_shared_tag_counts_in_any_letter_case():
    tags = {1: ("Chess",), 2: ("chess", "oslo"), 3: ("oslo",)}
    found = features(site(3, tags=tags.get), [2, 3], reads=[1])
    assert found["tag_interest"] == pytest.approx([0.5, 0], abs=1e-3)
    assert found["tags_interest"] == pytest.approx([0.25, 0], abs=1e-3)


def test_a_category_counts_the_readers_reads_in_it_and_since():
    found = features(site(9, category=lambda n: "abc"[n % 3]), [7, 8], reads=[1, 4, 2])
    assert (found["category_reads"], found["reads_since_category"]) == ([2, 1], [1, 0])


def test_equal_reads_mean_less_appeal_for_the_article_that_was_shown_more():
    snapshot = site(2)
    snapshot.counters.add(signals([[1]] * 90 + [[2]] * 10, kind=EventType.IMPRESSION, position=1))
    snapshot.counters.add(signals([[1], [2]] * 5, position=1))
    found = features(snapshot, [1, 2])
    assert found["appeal"] == pytest.approx([(5 + 3) / (9 + 3), (5 + 3) / (1 + 3)])
    assert found["appeal_1d"] == pytest.approx(found["appeal"], abs=0.01)
    assert found["showings_1d"] == pytest.approx([0.9, 0.1], abs=0.001)


def test_an_unread_article_starts_where_its_category_is():
    snapshot = site(40, category=lambda n: ("chess", "sport")[n % 2])
    reads = signals([Random(n).sample(range(2 + n % 2, 30, 2), 4) for n in range(200)])
    reads["category"] = [context_code(("chess", "sport")[n % 2]) for n in reads["article"]]
    snapshot.counters.add(reads)
    chess, sport = features(snapshot, [38, 39], reads=[2, 4])["affinity"]
    assert chess > sport + 1


def test_a_reader_is_like_the_audience_of_what_readers_like_them_read():
    snapshot = site(30)
    snapshot.counters.add(
        signals([Random(n).sample(range(2 + n % 2, 30, 2), 4) for n in range(200)])
    )
    likeness = features(snapshot, range(10, 30), reads=[2, 4, 6])["like_its_readers"]
    assert min(likeness[::2]) > 0 > max(likeness[1::2])


@pytest.mark.parametrize(("position", "known"), [(SOMEWHERE, True), (1, False)])
def test_without_positions_an_article_that_is_seen_only_on_long_pages_stands_low(position, known):
    pages = [[1, 2], list(range(1, 21))] * 10
    rows = acts([n for page in pages for n in page], EventType.IMPRESSION, position)
    owner = np.repeat(np.arange(len(pages)), list(map(len, pages)))
    rows["time"] = NOW - 1000 + owner
    events = Events(list(map(str, range(len(pages)))), owner, rows, 0 * owner, 0 * owner)
    snapshot = site(20)
    snapshot.counters.add(event_signals(events, Histories.of(rows, owner)))
    found = features(snapshot, [1, 20])
    assert (found["seen_among"][0] + 0.5 < found["seen_among"][1]) == known
    pages_of = [10 / 2 + 10 / 20, 10 / 20] if known else [0, 0]
    assert found["pages_1d"] == pytest.approx(np.divide(pages_of, 21), rel=0.01)


def test_habits_count_the_visit_and_the_categories_that_followed_the_last_one():
    found = features(site(9, category=lambda n: "abc"[n % 3]), [7, 8], reads=[3, 1, 6, 4, 9])
    assert found["category_in_visit"] == found["category_after_last"] == [2, 0]


def test_a_candidate_that_was_read_says_so():
    found = features(site(3), [1, 2], reads=[1])
    assert found["times_read"] == [1, 0]
    assert found["hours_since_read"][0] < 0.01 < found["hours_since_read"][1]
