"""Hot values, in the sorted set and in portraits."""

import pytest

from newsrec.base import clock
from newsrec.pages import hot
from newsrec.storage import mongo, redis, results
from newsrec_core.time import HOUR
from tests.support.fixtures import Site

NOW = clock.now()


def attend(site, id, hours_old, likes=0, collections=0, reads=0, **fields):
    site.publish(id, published_at=NOW - round(hours_old * HOUR), **fields)
    counts = {"like": likes, "collect": collections, "read": reads}
    site.send(*((f"r{n}", id, kind) for kind, count in counts.items() for n in range(count)))


def values_at(time):
    """The job's result, which must be the same in both places."""
    hot.refresh(time)
    articles = Site.current.state.site_cache.refreshed().snapshot.catalogue.articles
    ranked = redis.client().zrange(redis.key("hot", "values"), 0, -1, withscores=True)
    values = {articles[int(number)].id: value for number, value in ranked}
    portraits = mongo.database()[results.ARTICLE_PORTRAITS].find({"hot_value": {"$gt": 0}})
    assert {portrait["_id"]: portrait["hot_value"] for portrait in portraits} == values
    return values


def test_the_hot_value_is_attention_over_the_articles_whole_age(site):
    attend(site, "new", 0, likes=1)
    attend(site, "two days", 49.5, likes=3, collections=2, reads=7)
    attend(site, "last moment", 72, reads=4)
    attend(site, "too old", 72.001, likes=9)
    assert values_at(NOW) == values_at(NOW)
    assert values_at(NOW) == pytest.approx(
        {
            "new": 6,
            "two days": (0.6 * 3 + 0.3 * 2 + 0.1 * 7) * 10 / (1 + 49.5 / 72),
            "last moment": 2,
        }
    )


def test_a_value_falls_with_age_and_then_ends(site):
    attend(site, "a", 0, collections=1)
    assert values_at(NOW + 36 * HOUR) == pytest.approx({"a": 2})
    assert values_at(NOW + 73 * HOUR) == {}


def test_what_may_not_be_shown_is_not_hot(site):
    attend(site, "embargoed", -1, likes=1)
    attend(site, "expired", 2, likes=1, expires_at=NOW - HOUR)
    attend(site, "withdrawn", 2, likes=1)
    assert values_at(NOW).keys() == {"withdrawn"}
    site.http.delete("/articles/withdrawn")
    assert values_at(NOW) == {}


def test_the_weights_and_the_window_are_settings(site, configure):
    configure(hot_like_weight=1, hot_collection_weight=0, hot_read_weight=2, hot_window_hours=10)
    attend(site, "young", 5, likes=1, collections=5, reads=4)
    attend(site, "old", 11, likes=1)
    assert values_at(NOW) == pytest.approx({"young": 60})
