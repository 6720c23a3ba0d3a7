"""Proposes to a newcomer the most followed accounts: of their interests and region, then of all."""

from itertools import zip_longest

from newsrec.models import SocialAccount
from newsrec.who_to_follow.asker import PROPOSED, Asker
from newsrec.who_to_follow.graph import store


def propose(asker: Asker) -> list[int]:
    stored = store.popular(asker.groups) if asker.night else {}
    lists = (stored.get(group, ()) for group in asker.groups)
    theirs = [number for place in zip_longest(*lists) for number in place if number]
    everyones = SocialAccount.objects.filter(followers__gt=0).order_by("-followers", "-number")
    return [*theirs[:PROPOSED], *everyones.values_list("number", flat=True)[:PROPOSED]]
