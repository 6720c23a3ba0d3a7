"""Proposes to a newcomer the most followed accounts: of their interests and region, then of all."""

from itertools import zip_longest

from newsrec.models import SocialAccount
from newsrec.who_to_follow.graph import store
from newsrec.who_to_follow.query import PROPOSED, SuggestionQuery


def propose(query: SuggestionQuery) -> list[int]:
    stored = store.popular(query.groups) if query.night else {}
    lists = (stored.get(group, ()) for group in query.groups)
    theirs = [number for place in zip_longest(*lists) for number in place if number]
    everyones = SocialAccount.objects.filter(followers__gt=0).order_by("-followers", "-number")
    return [*theirs[:PROPOSED], *everyones.values_list("number", flat=True)[:PROPOSED]]
