from dataclasses import replace
from random import Random

import numpy as np
import pytest

from newsrec.engine import recommend
from newsrec.storage.articles import facts
from newsrec.text.arrivals import analysed_on_arrival
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import ACT, EventType
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import MINUTE
from recall.similar_text import LEAST_CLOSENESS, LENGTH, _closest

# The two on chess are far apart, with many on other subjects after each.
TOPICS = ["chess" if n in (20, 61) else ("sport", "money", "arts")[n % 3] for n in range(121)]


def body(number: int) -> str:
    words = [f"{TOPICS[number]}{n}" for n in Random(number).choices(range(250), k=50)]
    return "The news of the day: " + " ".join(words)


def site() -> Snapshot:
    rows = [
        {"_id": str(n), "number": n, "published_at": n * MINUTE, "body": body(n)}
        for n in range(1, len(TOPICS))
    ]
    # A subject's texts are so alike that they make one story, whose pieces a page would keep apart.
    articles = [replace(facts(row), story=0) for row in analysed_on_arrival(rows)]
    return Snapshot(Catalogue().with_articles(articles))


def reader_of(article: int) -> Reader:
    acts = np.zeros(1, ACT)
    acts["article"], acts["time"], acts["type"] = article, (article + 1) * MINUTE, EventType.READ
    return Reader("reader", acts=acts)


def test_an_article_with_no_clicks_reaches_the_readers_of_its_subject_and_no_others():
    snapshot = site()

    def page(read: int, minute: int = 121) -> dict[int, str]:
        query = Query(reader_of(read), minute * MINUTE, limit=20)
        slate, _ = recommend(query, snapshot, Policy(fresh_share=0))
        return {pick.article: pick.reason.source for pick in slate.picks}

    assert next(iter(page(read=20).items())) == (61, "similar_text")
    assert next(iter(page(read=61).items())) == (20, "similar_text")
    assert 61 not in page(read=20, minute=60)
    by_text = [article for article, source in page(read=21).items() if source == "similar_text"]
    assert {TOPICS[article] for article in by_text} == {"sport"}
    assert not {20, 61} & page(read=21).keys()


@pytest.mark.parametrize("count", [0, 5, 150, 4000])
def test_the_closest_are_those_that_a_whole_sort_would_give(count):
    draws = np.random.default_rng(count)
    articles, expires = draws.permutation(count).astype(np.int32), draws.integers(0, 10, count)
    closeness = draws.normal(0.3, 0.4, count).round(2).astype(np.float32)
    order = np.argsort(-closeness, kind="stable")
    wanted = articles[order[(closeness[order] >= LEAST_CLOSENESS) & (expires[articles[order]] > 1)]]
    assert _closest(articles, closeness, expires, 1).tolist() == wanted[:LENGTH].tolist()
