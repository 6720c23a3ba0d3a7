"""Small sites for the engine alone, with no store."""

import numpy as np

from exposure.history import Histories
from exposure.signals import event_signals
from newsrec.engine import recommend
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import ACT, Events, EventType
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import DAY, SECOND

NOW = 100 * DAY


def site(count, published_at=NOW - DAY, **facts):
    """A fact is a value for every article, or a function of its number."""
    given = facts | {"published_at": published_at}
    articles = [
        Article(n, str(n), **{k: v(n) if callable(v) else v for k, v in given.items()})
        for n in range(1, count + 1)
    ]
    return Snapshot(Catalogue().with_articles(articles))


def acts(articles, kind=EventType.READ, position=0):
    """A second apart, and ending just before now."""
    rows = [
        (n, NOW - (len(articles) - n) * SECOND, article, 0, kind, position)
        for n, article in enumerate(articles)
    ]
    return np.array(rows, ACT)


def signals(histories, **how):
    """Of readers who come one after the other, each with a list of articles."""
    rows = acts([article for history in histories for article in history], **how)
    owner = np.repeat(np.arange(len(histories)), list(map(len, histories)))
    nowhere = np.zeros(len(rows), np.int64)
    events = Events(list(map(str, range(len(histories)))), owner, rows, nowhere, nowhere)
    return event_signals(events, Histories.of(rows, owner))


def slate(snapshot, reader=None, seed=0, limit=10, **settings):
    query = Query(reader or Reader("stranger"), NOW, seed, limit)
    return recommend(query, snapshot, Policy(**settings))[0]
