"""STAN, the sequence- and time-aware session-kNN of Garg and others (SIGIR 2019).

A session's neighbours are the sessions most like it by cosine, and they vote for their articles.
Three weights fall off exponentially: that of the reader's own reads with their distance from the
last, that of a neighbour with its age, and that of a vote with its distance in the neighbour from
the article that the two share. Nothing is trained, and sessions that are still under way count.
"""

from collections.abc import Iterator

import numpy as np
from numba import njit

from benchmarks.peers.log import Log, Query
from benchmarks.peers.slates import UNKNOWN
from newsrec_core.arrays import Integers
from newsrec_core.time import MINUTE

TUNING_HOURS = 24
CHOICES = {
    "age_minutes": (60, 10, 25, 180, 720, 2880),
    "gap_minutes": (30, 360, 2880),  # a longer pause ends a session
    "own_decay": (1, 0.3, 3, 10),
    "vote_decay": (1.0, 0.4, 3.0, 10.0, np.inf),
    "neighbours": (500, 30, 100, 2000),
}
# Neighbours are looked for among the latest readers of the session's latest articles.
LATEST_READERS, LATEST_ARTICLES = 2000, 10


def scores(
    log: Log,
    queries: list[Query],
    age_minutes: float,
    gap_minutes: float,
    own_decay: float,
    vote_decay: float,
    neighbours: int,
) -> Iterator[np.ndarray]:
    """Yields each article's votes for each query."""
    # A read's place is its index in `by_reader`, where every session's reads are side by side.
    time, article = log.time[log.by_reader], log.article[log.by_reader]
    place = np.empty_like(log.by_reader)
    place[log.by_reader] = np.arange(len(place))
    opens = np.diff(log.reader[log.by_reader], prepend=-1) != 0
    opens[1:] |= np.diff(time) > gap_minutes * MINUTE
    session, starts = opens.cumsum() - 1, np.append(np.flatnonzero(opens), len(opens))
    ends = np.bincount(log.article, minlength=len(log.ids)).cumsum()
    rows_of = np.split(np.argsort(log.article, kind="stable"), ends[:-1])

    for query in queries:
        votes = np.zeros(len(log.ids))
        if len(query.history):
            last, now = place[query.history[-1]], np.searchsorted(log.time, query.time)
            own = article[starts[session[last]] : last + 1][::-1][:LATEST_ARTICLES]
            steps = np.sort(np.unique(own, return_index=True)[1])
            found = [rows_of[each] for each in own[steps]]
            found = [rows[: rows.searchsorted(now)][-LATEST_READERS:][::-1] for rows in found]
            shared = place[np.concatenate(found)]
            weight = np.repeat(np.exp(-steps / own_decay), [len(rows) for rows in found])
            others = session[shared] != session[last]
            shared, weight = shared[others], weight[others]

            anchor, overlap, first, end = _overlaps(
                shared, weight, session, starts, article, time, query.time
            )
            age = (query.time - time[end - 1]) / (age_minutes * MINUTE)
            similarity = overlap / np.sqrt(end - first) * np.exp(-age)
            near = np.argsort(-similarity)[:neighbours]
            _vote(
                votes, article, anchor[near], first[near], end[near], similarity[near], vote_decay
            )
        yield np.where(votes > 0, votes, UNKNOWN)


@njit
def _overlaps(
    shared: Integers,
    weight: np.ndarray,
    session: Integers,
    starts: Integers,
    article: Integers,
    time: Integers,
    now: int,
) -> tuple[Integers, np.ndarray, Integers, Integers]:
    """Returns a row for each session that has one of the `shared` places, which come by article.

    A row has the first such place, the weights of the session's shared articles summed, and the
    places at which the session starts and, as of `now`, ends.
    """
    anchor, first, end = np.empty_like(shared), np.empty_like(shared), np.empty_like(shared)
    overlap, counted = np.zeros(len(shared)), np.full(len(shared), -1)
    row_of, rows = {}, 0
    for index, place in enumerate(shared):
        each = session[place]
        if each not in row_of:
            row_of[each] = rows
            anchor[rows], first[rows] = place, starts[each]
            end[rows] = place + np.searchsorted(time[place : starts[each + 1]], now)
            rows += 1
        row = row_of[each]
        if counted[row] != article[place]:
            counted[row] = article[place]
            overlap[row] += weight[index]
    return anchor[:rows], overlap[:rows], first[:rows], end[:rows]


@njit
def _vote(
    votes: np.ndarray,
    article: Integers,
    anchor: Integers,
    first: Integers,
    end: Integers,
    similarity: np.ndarray,
    decay: float,
) -> None:
    """Adds each neighbour's votes. An article that it read twice counts at the later place."""
    voter = np.full(len(votes), -1)
    for row in range(len(anchor)):
        for place in range(end[row] - 1, first[row] - 1, -1):
            if voter[article[place]] != row:
                voter[article[place]] = row
                votes[article[place]] += similarity[row] * np.exp(-abs(place - anchor[row]) / decay)
