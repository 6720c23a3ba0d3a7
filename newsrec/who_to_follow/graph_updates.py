"""Computes who to follow: in full each night, and for the day's changes every few minutes."""

import numpy as np

from newsrec.base.parts import in_parts
from newsrec.social import ties
from newsrec.storage import sql
from newsrec.storage.lease import Lease
from newsrec.who_to_follow.graph import reading, saved_graph, shortlists, store
from newsrec.who_to_follow.graph.rows import ITEM, Adjacency, keys_of
from newsrec.who_to_follow.graph.store import GraphPosition
from newsrec.who_to_follow.graph.triangles import Triangles
from newsrec.who_to_follow.jobs import GRAPH
from newsrec_core.arrays import Floats, Integers

LARGE_IMPORT = 1_000_000  # follows; with fewer, each request merges the new ones in itself
POPULAR = 100  # accounts kept for each region and interest


def compute(time: int) -> str:
    if (reached := reading.end()) == GraphPosition():
        return "Nobody follows anyone"
    with Lease("graph").taken(wait=True):
        triangles = in_full(reached)
    return f"Follows: {len(triangles.counts):,}. Triangles: {triangles.total:,}."


def merge(time: int) -> str:
    with Lease("graph").taken(wait=True):
        if (reached := reading.end()) == (store.mark("merge") or GraphPosition()):
            return "No follows have changed"
        triangles = merged(reached)
    return f"Triangles, with the day's changes: {triangles.total:,}"


def settle_after_import() -> None:
    if reading.end().follows - (store.mark("night") or GraphPosition()).follows >= LARGE_IMPORT:
        GRAPH.run()


def in_full(reached: GraphPosition) -> Triangles:
    triangles = all_triangles(reached)
    following = triangles.following
    strengths = _strengths(triangles)
    store.TWO_HOPS.put(shortlists.two_hops(following, strengths, store.TWO_HOPS.width))
    store.SIMILAR.put(shortlists.similar(following, triangles.followers, store.SIMILAR.width))
    store.swap_in_popular(_popular(following))
    store.set_mark("night", reached)  # last, since it says that all of these are there
    store.set_mark("merge", reached)
    return triangles


def all_triangles(reached: GraphPosition) -> Triangles:
    triangles = Triangles.of(reading.follows(0, reached.follows))
    closers = shortlists.closers(
        triangles, np.arange(triangles.following.size), store.CLOSERS.width
    )
    store.CLOSERS.put(closers)
    store.CLOSERS_TODAY.put(closers[:0])
    saved_graph.save(triangles, reached)
    return triangles


def merged(reached: GraphPosition) -> Triangles:
    """Applies all the day's changes to the nightly graph, so that a merge saves no graph."""
    if (night := store.mark("night")) is None or (graph := saved_graph.load(night)) is None:
        return in_full(reached)
    triangles, touched = graph.changed(
        reading.follows(night.follows, reached.follows),
        reading.unfollows(night.unfollows, reached.unfollows),
    )
    store.CLOSERS_TODAY.put(shortlists.closers(triangles, touched, store.CLOSERS.width), touched)
    store.set_mark("merge", reached)
    return triangles


def _strengths(triangles: Triangles) -> Floats:
    """Returns each follow's strength as `ties.STRENGTH` has it, and stores the likes in common."""
    follows = triangles.following.keys()
    likes = Adjacency.of(reading.likes(), triangles.following.size)
    common = shortlists.shared(likes, follows).clip(max=ties.LIKES_COUNTED)
    _store_common_likes(follows, common)
    mutual = triangles.followers.has(follows)
    strengths = 1 + ties.LIKE_STRENGTH * common + ties.MUTUAL_STRENGTH * mutual
    return np.asarray(strengths, np.float32)


def _store_common_likes(follows: Integers, common: Integers) -> None:
    """Stores each follow's count of likes in common, where it has changed."""
    stored = reading.common_likes()
    counts = dict(zip(follows[common > 0].tolist(), common[common > 0].tolist(), strict=True))
    changed = (key for key in stored.keys() | counts.keys() if stored.get(key) != counts.get(key))
    statement = "UPDATE newsrec_follow SET common_likes = %s WHERE reader_id = %s AND other_id = %s"
    for part in in_parts(sorted(changed)):
        with sql.writing():
            sql.run_each(statement, [(counts.get(key, 0), key >> 32, key & ITEM) for key in part])


def _popular(following: Adjacency) -> dict[str, list[int]]:
    groups = reading.groups()
    places = np.repeat(np.arange(len(groups)), [len(each) for each in groups.values()])
    members = np.fromiter((number for each in groups.values() for number in each), np.int64)
    known = np.unique(keys_of(places, members)[members < following.size])
    table = shortlists.most_followed(Adjacency.of(known, len(groups)), following, POPULAR)
    return {group: best[best > 0].tolist() for group, best in zip(groups, table, strict=True)}
