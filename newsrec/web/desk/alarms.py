"""Finds what is wrong with the site now. Each desk page shows it, and `doctor` adds fixes."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from django.db.models import Q
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.timesince import timesince

from newsrec.articles.editions import rows_within
from newsrec.base.config import config
from newsrec.base.time import as_datetime
from newsrec.mail import health
from newsrec.models import FeedSource, Webhook
from newsrec.scheduling.backlogs import stream_lag
from newsrec.scheduling.status import job_statuses
from newsrec.storage.failures import store_failure
from newsrec.storage.log import events, stretches
from newsrec_core.time import MINUTE

LONGEST_STREAM_LAG = 5 * MINUTE
WEBHOOK_GRACE = 5 * MINUTE
FEEDS_NAMED = 3


Kind: TypeAlias = Literal[
    "store", "silence", "stream", "failed", "paused", "late", "feeds", "mail", "webhooks"
]


class Alarm(NamedTuple):
    kind: Kind
    heading: str
    detail: str
    link: str = ""


def alarms(now: int, bound: Collection[str] = ()) -> list[Alarm]:
    """Returns the alarms. Someone bound to editions gets only those on events and their feeds."""
    found: list[Alarm] = []
    feeds = partial(_feeds, bound)
    for check in (_events, feeds) if bound else (_events, _jobs, feeds, _mail, _webhooks):
        try:
            found.extend(check(now))
        except Exception as error:
            if not (failure := store_failure(error)):
                raise
            found.append(Alarm("store", "A store is out of reach.", str(failure)))
    return list(dict.fromkeys(found))


def _events(now: int) -> Iterator[Alarm]:
    latest = stretches.arrival_after(events.last_sequence() - 1)
    if latest is None:
        advice = "Pages can’t learn until your site sends events, or a file of them is imported."
        yield Alarm("silence", "No event has arrived yet.", advice)
    elif now - latest > config().silence_minutes * MINUTE:
        advice = "Pages are ranked by old reading. Check whatever sends your events."
        yield Alarm("silence", f"No event has arrived for {_since(latest, now)}.", advice)
    if (lag := stream_lag(now)) > LONGEST_STREAM_LAG:
        advice = "They are safe in the log. Check that the stream process is running."
        yield Alarm(
            "stream", f"Events have waited {_since(now - lag, now)} to reach the pages.", advice
        )


def _jobs(now: int) -> Iterator[Alarm]:
    statuses, link = job_statuses(as_datetime(now)), reverse("admin:jobs")
    for each in statuses:
        if each.last and each.failed:
            why = Truncator(each.last.outcome).chars(200)
            yield Alarm("failed", f"The job {each.job.name} failed.", why, link)
    if paused := [each.job.name for each in statuses if each.paused]:
        yield Alarm("paused", "Jobs are paused:", f"{', '.join(paused)}.", link)
    late = [
        f"{each.job.name} (none for {timesince(each.late_since, as_datetime(now), depth=1)})"
        for each in statuses
        if each.late_since and not each.paused
    ]
    if late:
        yield Alarm(
            "late", "A job is late:" if len(late) == 1 else "Jobs are late:", ", ".join(late), link
        )


def _feeds(bound: Collection[str], now: int) -> Iterator[Alarm]:
    failing = rows_within(bound, FeedSource.objects.filter(failures__gt=0)).order_by("-failures")
    if count := failing.count():
        names = ", ".join(Truncator(str(source)).chars(60) for source in failing[:FEEDS_NAMED])
        heading = "A feed is failing:" if count == 1 else f"{count} feeds are failing:"
        yield Alarm(
            "feeds", heading, names + ("…" if count > FEEDS_NAMED else ""), reverse("admin:feeds")
        )


def _mail(now: int) -> Iterator[Alarm]:
    if failure := health.failure():
        yield Alarm("mail", "The latest mail wasn’t sent.", failure)


def _webhooks(now: int) -> Iterator[Alarm]:
    failing = Q(failing_since__lt=now - WEBHOOK_GRACE) | Q(disabled_at__isnull=False)
    for each in Webhook.objects.filter(failing).order_by("name"):
        state = "disabled" if each.disabled_at else "failing"
        detail = f"It {each.failure.rstrip('.')}."
        if each.disabled_at:
            detail += f" PUT /api/v1/webhooks/{each.name} enables it, and DELETE removes it."
        yield Alarm("webhooks", f"The webhook {each.name} is {state}.", detail)


def _since(time: int, now: int) -> str:
    return timesince(as_datetime(time), as_datetime(now), depth=1)
