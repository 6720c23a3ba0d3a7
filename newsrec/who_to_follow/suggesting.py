"""Suggests accounts to a reader, and notes what they were shown."""

from collections.abc import Iterator
from typing import NamedTuple

from newsrec.base import clock
from newsrec.models import SocialAccount, Suggestion
from newsrec.pages.portraits import reader_interests
from newsrec.pages.site_cache import SiteCache
from newsrec.social import accounts
from newsrec.storage import sql
from newsrec.storage.log import erasures
from newsrec.who_to_follow.graph.reading import INTERESTS, group_of
from newsrec.who_to_follow.pipeline import Ranked, suggest
from newsrec.who_to_follow.query import SuggestionQuery
from newsrec_core.catalogue import Catalogue
from newsrec_core.reader import VISIT_GAP, Reader


class AccountSuggestion(NamedTuple):
    account: SocialAccount
    source: str
    context: list[SocialAccount]  # the closest friends first
    friends: int  # how many there are in all


def for_reader(
    reader: Reader, limit: int, site_cache: SiteCache, peek: bool = False
) -> list[AccountSuggestion]:
    now, account = clock.now(), accounts.find(reader.id)
    _, policy, snapshot, _ = site_cache.treatment(reader.id)
    groups = tuple(_groups(reader, snapshot.catalogue, now))
    query = SuggestionQuery(
        account.number if account else 0, now, policy, groups, registry=site_cache.registry
    )
    ranked = suggest(query, limit)
    # Merely asking mustn't bring back a reader who was erased.
    if ranked and not peek and (account or not erasures.gone_since([reader.id], 0)):
        _note(reader.id, ranked, now)
    candidates = [each.candidate for each in ranked]
    friends = accounts.by_number(number for each in candidates for number in each.context)
    return [
        AccountSuggestion(
            each.account,
            each.source or "",
            [friends[number] for number in each.context if number in friends],
            len(each.context),
        )
        for each in candidates
    ]


def dismiss(reader_id: str, other_id: str) -> None:
    """Dismisses a suggested account, which at once stops being suggested for a while."""
    now = clock.now()
    with sql.writing():
        if other := accounts.find(other_id):
            pair = {"reader": accounts.enrolled(reader_id), "other": other}
            Suggestion.objects.create(**pair, time=now, position=0, features={}, dismissed_at=now)


def _groups(reader: Reader, catalogue: Catalogue, now: int) -> Iterator[str]:
    chosen = [c.value for c in reader.profile.choices if (c.facet, c.level) == ("category", "up")]
    read = reader_interests(reader.acts, catalogue, now)["long_term"]["categories"]
    for value in (*chosen, *(each["value"] for each in read[:INTERESTS])):
        yield group_of("category", value)
    if reader.profile.region:
        yield group_of("region", reader.profile.region)


def _note(reader_id: str, ranked: list[Ranked], now: int) -> None:
    """Records the suggestions that a reader was shown, each once a visit however often they ask."""
    with sql.writing():
        reader = accounts.enrolled(reader_id)
        lately = Suggestion.objects.filter(reader=reader, time__gt=now - VISIT_GAP)
        numbers = {each.candidate.account.number for each in ranked}
        new = accounts.by_number(numbers - set(lately.values_list("other", flat=True)))
        Suggestion.objects.bulk_create(
            Suggestion(
                reader=reader,
                other=candidate.account,
                time=now,
                position=position,
                source=candidate.source or "",
                features=features,
            )
            for position, (candidate, features, _) in enumerate(ranked, 1)
            if candidate.account.number in new
        )
