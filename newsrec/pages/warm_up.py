"""Serves a tiny made-up site once, so that no reader waits while Numba compiles or loads."""

import logging
from typing import get_args

import numpy as np

from exposure.history import Histories
from exposure.served import position_of, with_page
from exposure.signals import event_signals
from newsrec.base.config import config
from newsrec.base.home import Home
from newsrec.base.locks import after_the_first
from newsrec.engine import recommend
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.context import RANKED_IMPRESSIONS
from newsrec_core.event import ACT, Events, EventType
from newsrec_core.forest import Forest
from newsrec_core.network import Network
from newsrec_core.policy import Aim, Policy
from newsrec_core.query import Query
from newsrec_core.ranker import Ranker
from newsrec_core.reader import SERVING, Reader
from newsrec_core.snapshot import Snapshot

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """Loads the engine's kernels. One process compiles them, and the others wait for its cache."""
    home = Home(config().home)
    home.create()
    with after_the_first(home.lock("compile")):
        try:
            warm_up_engine()
        except Exception:
            logger.exception("The warm-up failed; pages whose ranking fails will fall back")


def warm_up_engine() -> None:
    articles = [
        Article(n, str(n), 0, category=f"section {n % 2}", vector=bytes([n])) for n in range(1, 40)
    ]
    snapshot = Snapshot(
        Catalogue().with_articles(articles), model=Ranker(Forest.blank(trees=1), Network.blank())
    )
    kinds = (EventType.IMPRESSION, EventType.READ, EventType.READ)
    acts = np.array([(n, n, n, 0, kinds[n % 3], 0) for n in range(1, 20)], ACT)
    long = np.resize(acts[2::3], RANKED_IMPRESSIONS + 1)
    nobody = np.zeros(len(acts), np.int64)
    events = Events(["reader"], nobody, acts, nobody, nobody)
    signals = event_signals(events, Histories.of(acts, nobody))
    for part in np.array_split(signals, 2):
        snapshot.counters.add(part)
    # What comes from Redis is read-only, which to Numba is another type.
    served = with_page(np.zeros(0, SERVING), [8], 99, Policy())
    for reader in (
        Reader("rebuilt", acts=acts[:2], served=served.copy()),
        Reader("stored", acts=np.frombuffer(acts[:2].tobytes(), ACT), served=served),
        Reader("rebuilt, of a long history", acts=long),
        Reader("stored, of a long history", acts=np.frombuffer(long.tobytes(), ACT)),
    ):
        position_of(reader.served, signals[0]["article"], signals[0]["time"])  # for the stream
        query = Query(reader, time=100, exclude=frozenset({"9"}))
        for aim in get_args(Aim):
            recommend(query, snapshot, Policy(aim, fresh_share=0.5))
