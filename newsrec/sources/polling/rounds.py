"""Polls many sources side by side. Each one's articles are published as soon as it answers."""

import asyncio
import math
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync

from newsrec.base.outcome import Outcome
from newsrec.base.time import as_datetime
from newsrec.fetcher.fetch import Limits
from newsrec.models import FeedSource
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError, host_turns
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.polling.poll import poll

SOURCES_AT_ONCE = 32
# With the default limit of a request, a round then ends within its minute.
ROUND_SECONDS = 35

Results = dict[FeedSource, Outcome | None]


def poll_all(sources: Sequence[FeedSource], seconds: float = math.inf) -> Results:
    """Polls sources and returns each one's counts, or None if it failed. Any left out stay due."""
    # Healthy sources go first, so that broken ones can't use up the time.
    ordered = sorted(sources, key=lambda source: (source.failures > 0, source.due_at))
    return async_to_sync(_poll_all)(ordered, Crawler(Limits.configured(), seconds))


def poll_due(time: int) -> str:
    due = list(FeedSource.objects.filter(due_at__lte=as_datetime(time)))
    results = poll_all(due, ROUND_SECONDS) if due else {}
    outcomes = [outcome for outcome in results.values() if outcome is not None]
    total = sum(outcomes, Outcome())
    return (
        f"{len(results):,} of {len(due):,} due sources polled, "
        f"{len(results) - len(outcomes):,} failed; "
        f"{total.added:,} articles added, {total.updated:,} updated"
    )


async def _poll_all(sources: Sequence[FeedSource], crawler: Crawler) -> Results:
    results: Results = {}
    robots, hosts, slots = Robots(crawler), host_turns(), asyncio.Semaphore(SOURCES_AT_ONCE)

    async def in_turn(source: FeedSource) -> None:
        # The host's turn comes first, or a slow host's sources would wait in all the slots.
        async with hosts[urlsplit(source.url).hostname or ""], slots:
            with suppress(OutOfTimeError):
                results[source] = await poll(source, crawler, robots)

    await asyncio.gather(*map(in_turn, sources))
    return results
