"""A small edition's lists, beside a large one that fills all that is stored for the site."""

from newsrec import engine
from newsrec_core.arrays import numbers
from newsrec_core.article import DIMENSIONS, VECTOR_SCALE, Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot


def article(number, edition, subject):
    vector = bytes(VECTOR_SCALE * (place == subject) for place in range(DIMENSIONS))
    return Article(number, str(number), published_at=number, editions=(edition,), vector=vector)


def test_its_nearest_in_text_come_before_its_newest():
    small = [article(number, "Small", subject=number > 2) for number in range(1, 6)]
    large = [article(number, "Large", subject=0) for number in range(6, 3006)]
    snapshot = Snapshot(catalogue=Catalogue().with_articles(small + large))
    query = Query(Reader(""), 10_000, limit=3, labels={"edition": frozenset({"small"})})
    context = engine.context_for(query, snapshot, Policy(), "related")
    picks = engine.related_to(small[0], numbers(range(6, 26)), context)
    assert [pick.article for pick in picks] == [2, 5, 4]
