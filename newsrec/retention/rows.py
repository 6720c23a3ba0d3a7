"""Finds and deletes the rows of Django's database that have been kept for long enough."""

from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, QuerySet

from newsrec.base.time import as_datetime
from newsrec.imports.uploads import KEPT_FOR
from newsrec.models import HeadlineTest, ProfileChange, Unfollow, Unsubscription, Upload
from newsrec.models.rollups import (
    ArticleGroup,
    ArticleHour,
    Conversion,
    ReportDay,
    SiteHour,
    SourceHour,
)
from newsrec.storage import sql

AT_ONCE = 2000


def expired(now: int) -> list[QuerySet[Any]]:
    """Returns the expired sessions and uploads, which go even when retention is off."""
    return [
        Session.objects.filter(expire_date__lt=as_datetime(now)),
        Upload.objects.filter(created_at__lt=as_datetime(now) - KEPT_FOR),
    ]


def history(before: int) -> list[QuerySet[Any]]:
    return [
        _but_the_last(Unfollow.objects.filter(until__lt=before)),
        _but_the_last(Unsubscription.objects.filter(time__lt=before)),
        ProfileChange.objects.filter(time__lt=before),
        HeadlineTest.objects.filter(ended_at__lt=before),  # a winner stays with its article
    ]


def sums(before: int) -> list[QuerySet[Any]]:
    """Returns old roll-ups, to delete in this order: an article's totals go with its last hour."""
    hours = ArticleHour.objects.filter(article=OuterRef("article"))
    return [
        SiteHour.objects.filter(hour__lt=before),
        SourceHour.objects.filter(hour__lt=before),
        ReportDay.objects.filter(end__lte=before),
        Conversion.objects.filter(hour__lt=before),
        ArticleHour.objects.filter(hour__lt=before),
        ArticleGroup.objects.filter(~Exists(hours)),
    ]


def delete(rows: QuerySet[Any]) -> int:
    """Deletes rows in short transactions and one pass over the table, and counts them."""
    count, keys = 0, rows.order_by("pk").values_list("pk", flat=True)
    batch = list(keys[:AT_ONCE])
    while batch:
        with sql.transacting():
            rows.filter(pk__in=batch).delete()
        count += len(batch)
        batch = list(keys.filter(pk__gt=batch[-1])[:AT_ONCE])
    return count


def _but_the_last(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Leaves out the table's last row, whose id tells jobs how far the table has come."""
    return rows.exclude(pk=sql.last_id(rows.model))
