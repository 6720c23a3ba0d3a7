"""Shares out requests politely: a few at a time to each host, and none after a deadline."""

import asyncio
import math
import time
from collections import defaultdict

from newsrec.fetcher.fetch import FetchResponse, Limits, Request, checked_url, fetch

AT_ONCE_PER_HOST = 2


class OutOfTimeError(Exception):
    """The error for a round whose time is up. The source isn't at fault, and waits for the next."""


class Crawler:
    """A fetcher for one event loop. A request begun before the deadline may end after it."""

    def __init__(self, limits: Limits, seconds: float = math.inf) -> None:
        self.limits = limits
        self._deadline = time.monotonic() + seconds
        self._hosts = host_turns()

    async def get(self, request: Request) -> FetchResponse:
        async with self._hosts[checked_url(request.url).host]:
            self.check_time()
            return await fetch(request, self.limits)

    def check_time(self, seconds_needed: float = 0) -> None:
        if time.monotonic() + seconds_needed >= self._deadline:
            raise OutOfTimeError


def host_turns() -> defaultdict[str, asyncio.Semaphore]:
    return defaultdict(lambda: asyncio.Semaphore(AT_ONCE_PER_HOST))
