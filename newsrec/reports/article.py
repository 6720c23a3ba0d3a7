"""One article's figures: over time, and by group of readers."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Sum

from coldstart.groups import FEWEST_MEMBERS
from newsrec.models.rollups import ArticleGroup, ArticleHour
from newsrec.reports.periods import Period
from newsrec.storage.articles import numbers_of
from newsrec_core.time import DAY, HOUR

HOURS_SHOWN = range(24, 97)  # a longer life is shown by day
MOST_DAYS = 90


class Funnel(NamedTuple):
    served: int
    seen: int
    read: int


class AudienceGroup(NamedTuple):
    group: str  # empty for readers who are in none
    readers: int
    share: float


def over_time(article: int, now: int) -> tuple[Period, list[Funnel]]:
    """Returns an article's funnel by hour or by day, up to the last hour with any activity."""
    hours = list(ArticleHour.objects.filter(article__in=numbers_of(article)).order_by("hour"))
    first, last = (hours[0].hour, hours[-1].hour) if hours else (now, now)
    if (count := (last - first) // HOUR + 1) < HOURS_SHOWN.stop:
        period = Period.hours(max(count, HOURS_SHOWN.start), last)
    else:
        period = Period.days(min((last - first) // DAY + 2, MOST_DAYS), last)
    return period, [
        Funnel(sum(h.served for h in step), sum(h.seen for h in step), sum(h.reads for h in step))
        for step in period.by_step(hours)
    ]


def audience(article: int) -> list[AudienceGroup]:
    """Returns an article's readers by group. One too small for anonymity counts as no group."""
    readers: Counter[str] = Counter()
    groups = ArticleGroup.objects.filter(article__in=numbers_of(article)).values_list("group")
    for group, reads in groups.annotate(Sum("reads")).order_by("group"):
        readers[group if reads >= FEWEST_MEMBERS else ""] += reads
    return [
        AudienceGroup(name, count, count / readers.total()) for name, count in readers.most_common()
    ]
