"""Polls many sources side by side. Each one's articles are published as soon as it answers."""

import asyncio
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync
from django.db.models import prefetch_related_objects

from newsrec.base.config import config
from newsrec.base.outcome import Outcome
from newsrec.base.time import as_datetime
from newsrec.fetcher.fetch import Limits
from newsrec.models import FeedSource
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError, host_turns
from newsrec.sources.feeds.intake import ReadOptions
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.polling.poll import poll
from newsrec.sources.sites.reading import Reading

SOURCES_AT_ONCE = 32
# With the default limit of a request, a round then ends within its minute.
ROUND_SECONDS = 35

Results = dict[FeedSource, Outcome]
Report = Callable[[float], None]


def poll_all(
    sources: Sequence[FeedSource], seconds: float = math.inf, report: Report | None = None
) -> Results:
    """Polls sources and returns each one's counts. Any that are left out stay due.

    With a `report`, which takes the share of an archive that is read, archives are read whole.
    """
    prefetch_related_objects(sources, "archive")
    return async_to_sync(_poll_all)(
        sorted(sources, key=_turn), Crawler(Limits.configured(), seconds), report
    )


def poll_due(time: int) -> str:
    due = list(FeedSource.objects.filter(due_at__lte=as_datetime(time)))
    results = poll_all(due, ROUND_SECONDS) if due else {}
    total = sum(results.values(), Outcome())
    return (
        f"{len(results):,} of {len(due):,} due sources polled, "
        f"{sum(source.failures > 0 for source in results):,} failed; "
        f"{total.added:,} articles added, {total.updated:,} updated"
    )


def _turn(source: FeedSource) -> tuple[bool, datetime]:
    """Puts last what could use up the time: broken sources, and archives that are coming in."""
    return source.failures > 0 or bool(source.archive and source.archive.is_behind), source.due_at


async def _poll_all(
    sources: Sequence[FeedSource], crawler: Crawler, report: Report | None
) -> Results:
    results: Results = {}
    robots, hosts, slots = Robots(crawler), host_turns(), asyncio.Semaphore(SOURCES_AT_ONCE)

    async def in_turn(source: FeedSource) -> None:
        options = ReadOptions(config().time_zone, labels=source.labels, source=source.url)
        # The host's turn comes first, or a slow host's sources would wait in all the slots.
        async with hosts[urlsplit(source.url).hostname or ""], slots:
            with suppress(OutOfTimeError):
                results[source] = await poll(source, Reading(crawler, robots, options, report))

    await asyncio.gather(*map(in_turn, sources))
    return results
