"""The last filter, which every suggested account passes through, whichever source found it."""

from collections.abc import Sequence

from django.db.models import Count, Q

from newsrec.models import Suggestion
from newsrec.social import ties
from newsrec.who_to_follow.candidates import Candidate
from newsrec.who_to_follow.query import SuggestionQuery
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import DAY


def filtered(query: SuggestionQuery, candidates: Sequence[Candidate]) -> list[Candidate]:
    numbers = [candidate.account.number for candidate in candidates]
    barred = _suppressed(query) | {other for _, other in ties.hidden([query.number], numbers)}
    allowed = (each for each in candidates if each.account.number not in barred)
    return [each for each in allowed if not _is_held_back(each.account.id, query)]


def _is_held_back(account_id: str, query: SuggestionQuery) -> bool:
    by_author = account_id.startswith("author:") and query.registry.holds_back("author", account_id)
    return by_author or query.registry.holds_back("account", account_id)


def _suppressed(query: SuggestionQuery) -> set[int]:
    """Returns the accounts lately dismissed, or ignored too often in visits that have ended."""
    since = query.time - round(query.policy.suggestion_rest_days * DAY)
    counts = (
        Suggestion.objects.filter(reader=query.number, time__gt=since, followed_at=None)
        .values("other")
        .annotate(
            ignored=Count("pk", filter=Q(time__lte=query.time - VISIT_GAP)),
            dismissed=Count("dismissed_at"),
        )
    )
    tired = Q(ignored__gte=query.policy.suggestion_showings) | Q(dismissed__gt=0)
    return set(counts.filter(tired).values_list("other", flat=True))
