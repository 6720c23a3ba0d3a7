"""Fetches pages only as a site's robots.txt allows, by RFC 9309."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from newsrec.fetcher.fetch import AGENT, FetchResponse, Request, checked_url
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError

if TYPE_CHECKING:
    from protego import Protego

_BYTES_READ = 512 * 1024  # the RFC asks for at least 500 KiB
_LONGEST_WAIT_SECONDS = 30


class Robots:
    """Asks a site for its rules once, and for its pages one at a time."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._rules: dict[str, Protego] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, url: str) -> FetchResponse | None:
        """Fetches a page, or returns None if it, or any redirect on the way, is forbidden."""
        answers = await self.trail(url)
        return answers[-1] if answers and not answers[-1].location else None

    async def trail(
        self, url: str, may_follow: Callable[[str], bool] = bool
    ) -> list[FetchResponse]:
        """Returns each answer on the way to a page, up to any request that is forbidden."""
        answers = []
        for _ in range(self._crawler.limits.redirects + 1):
            if (answer := await self._get_once(url)) is None:
                break
            answers.append(answer)
            if not answer.location or not may_follow(url := answer.location):
                break
        return answers

    async def rest(self) -> None:
        """Waits out the longest Crawl-delay, so that whoever asks next keeps to it too."""
        delays = (rules.crawl_delay(AGENT) or 0 for rules in self._rules.values())
        await asyncio.sleep(min(max(delays, default=0), _LONGEST_WAIT_SECONDS))

    async def _get_once(self, url: str) -> FetchResponse | None:
        address = str(checked_url(url).join("/robots.txt"))
        async with self._turns[address]:
            is_first = address not in self._rules
            if is_first:
                self._rules[address] = await self._read_rules(address)
            rules = self._rules[address]
            if not rules.can_fetch(url, AGENT):
                return None
            if not is_first:
                await self._wait(rules.crawl_delay(AGENT) or 0)
            return await self._crawler.get(Request(url, follow_redirects=False))

    async def _wait(self, seconds: float) -> None:
        if seconds > _LONGEST_WAIT_SECONDS:
            raise OutOfTimeError
        self._crawler.check_time(seconds)
        await asyncio.sleep(seconds)

    async def _read_rules(self, address: str) -> "Protego":
        from protego import Protego

        return Protego.parse((await self.robots_txt(address)).decode("utf-8-sig", "replace"))

    async def robots_txt(self, address: str) -> bytes:
        """Fetches a robots.txt. A site with none allows all; one that fails to give it, nothing."""
        answer = await self._crawler.get(Request(address))
        answer.raise_if_transient()
        return answer.body[:_BYTES_READ]
