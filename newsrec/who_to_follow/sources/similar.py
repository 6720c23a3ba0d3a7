"""Proposes accounts with much the same followers as those that the reader is closest to."""

from itertools import islice, zip_longest

from newsrec.who_to_follow.graph import store
from newsrec.who_to_follow.query import SuggestionQuery

SEEDS = 10


def propose(query: SuggestionQuery) -> list[int]:
    closest = list(islice(query.friends, SEEDS))
    stored = store.SIMILAR.of(closest) if query.night else {}
    lists = (stored.get(friend, ()) for friend in closest)
    return [number for place in zip_longest(*lists) for number in place if number]
