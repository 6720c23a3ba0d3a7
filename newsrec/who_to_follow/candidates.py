"""Checks what the sources proposed against the graph as it is now."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from newsrec.models import SocialAccount
from newsrec.social import accounts, ties
from newsrec.storage import sql
from newsrec.who_to_follow.query import SuggestionQuery


@dataclass(frozen=True)
class Candidate:
    account: SocialAccount
    context: list[int]  # the reader's friends who follow it, the closest first
    strength: float  # of the reader's ties to those, summed
    follows_reader: bool
    places: Mapping[str, int]  # in the lists of the sources that proposed it, from 1

    @property
    def source(self) -> str | None:
        """The source to credit, or None if the paths to it have gone since the nightly run."""
        if self.context:
            return "triangles" if self.follows_reader else "two_hops"
        return next((s for s in ("contacts", "similar", "popular") if s in self.places), None)


def checked(query: SuggestionQuery, proposals: Mapping[str, Sequence[int]]) -> list[Candidate]:
    """Returns the proposed accounts that may be suggested, given the follows as they are now."""
    places: dict[int, dict[str, int]] = defaultdict(dict)
    for source, numbers in proposals.items():
        for place, number in enumerate(numbers, 1):
            places[number].setdefault(source, place)
    me = [query.number]
    followed = {other for _, other in _follows(me, list(places))}
    followers = {reader for reader, _ in _follows(list(places), me)}
    closeness = {friend: place for place, friend in enumerate(query.friends)}
    contexts = defaultdict(list)
    for friend, number in _follows(list(closeness), list(places)):
        contexts[number].append(friend)

    candidates = []
    for number, account in accounts.by_number(places.keys() - followed - set(me)).items():
        context = sorted(contexts[number], key=closeness.__getitem__)
        strength = sum(query.friends[friend] for friend in context)
        candidate = Candidate(account, context, strength, number in followers, places[number])
        merely_follows = candidate.follows_reader and candidate.source in ("similar", "popular")
        if account.followers and candidate.source and not merely_follows:
            candidates.append(candidate)
    return candidates


def _follows(readers: list[int], others: list[int]) -> list[tuple[int, int]]:
    # With many of both, walking the readers' follows beats trying every pair. The plus asks for it.
    walk = "+" if len(readers) > 1 and len(others) > 100 else ""
    return sql.rows(f"""
        SELECT reader_id, other_id FROM newsrec_follow f
        WHERE reader_id IN {sql.listed(readers)} AND {walk}other_id IN {sql.listed(others)}
            AND {ties.unblocked("f.reader_id", "f.other_id")}""")
