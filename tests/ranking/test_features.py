import numpy as np
import pytest

from newsrec import engine
from newsrec_core.arrays import numbers
from newsrec_core.event import EventType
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
