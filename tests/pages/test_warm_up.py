"""A kernel that compiled during a request would hold up every page of its process."""
# ruff: noqa: E501

import subprocess
import sys

import pytest

PROGRAM = """
import gc
import numpy as np
from numba.core.dispatcher import Dispatcher
from exposure.served import with_page
from newsrec import engine
from newsrec.pages.warm_up import warm_up_engine
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.circle import Circle, Like
from newsrec_core.event import ACT, EventType
from newsrec_core.forest import Forest
from newsrec_core.network import Network
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.ranker import Ranker
from newsrec_core.reader import Choice, Profile, Reader
from newsrec_core.snapshot import RankedList, Snapshot

def compiled():
    kernels = (each for each in gc.get_objects() if issubclass(type(each), Dispatcher))
    return {f"{k.__module__}.{k.__name__}{types}" for k in kernels for types in k.signatures}

warm_up_engine()
before = compiled()
articles = [Article(n, str(n), n, category="abc"[n % 3], publisher="xy"[n % 2], vector=bytes([n]), kind="evergreen") for n in range(1, 60)]
hot = RankedList.of(np.arange(1, 9, dtype=np.int32), np.arange(8.0))
snapshot = Snapshot(Catalogue().with_articles(articles), hot=hot, model=Ranker(Forest.blank(2), Network.blank()))
acts = np.array([(n, n, n + 1, 5, kind, 1) for n, kind in enumerate(EventType)], ACT)
snapshot.counters.by_article.seen_among[0] = 1
profile = Profile(30, "female", "north", (Choice("category", "a", "up"), Choice("publisher", "x", "down")))
for reader in (
    Reader("new"),
    Reader("known", profile, np.frombuffer(acts.tobytes(), ACT)),
    Reader("sociable", circle=Circle.of([Like(5, 7, "bob")], ["publisher:x"], 100)),
):
    for turn in range(8):
        query = Query(reader, 100, 2**31 * turn, device="tv", max_age=1000 if turn else None)
        page = engine.recommend(query, snapshot, Policy())[0].articles
        engine.hot_page(query, snapshot, Policy())
        served = with_page(reader.served, page, 100, Policy())
        reader = Reader(reader.id, reader.profile, reader.acts, served, circle=reader.circle)
print(len(before) > 20, sorted(compiled() - before))
"""


@pytest.mark.slow
def test_after_the_warm_up_no_page_compiles_anything():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.stdout.strip() == "True []", done.stderr
