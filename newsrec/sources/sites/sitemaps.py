"""Reads a site's sitemaps, and the pages that they list."""

from collections import Counter
from datetime import timedelta

from asgiref.sync import sync_to_async
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from newsrec.base.outcome import Outcome
from newsrec.fetcher.errors import FeedError, asks_to_wait
from newsrec.models import ArchivePage, ArchiveSitemap, SiteArchive
from newsrec.sources.feeds.download import Downloader
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.feeds.intake import Intake, take_in
from newsrec.sources.sites import sitemap_list
from newsrec.sources.sites.reading import Reading
from newsrec.sources.web_pages import checks
from newsrec.sources.web_pages import reading as web_pages

SITEMAPS_A_POLL = 20
PAGES_A_POLL = 100
CHECKS_A_POLL = 30
FAILURES_IN_A_ROW = 3
RETRIES_OF_MISSING = 8
# While an archive is being read, polls come each minute, and not all need look for changes.
RELISTED_AFTER = timedelta(minutes=5)


class Sitemaps:
    """One poll of a site's sitemaps. Each sitemap and page is marked as soon as it is read."""

    def __init__(self, archive: SiteArchive, reading: Reading) -> None:
        self._archive, self._reading, self._failures = archive, reading, 0

    async def follow(self) -> bool:
        """Reads a poll's share, or all for a user who waits, and says whether work is left."""
        archive, now = self._archive, timezone.now()
        is_fresh = archive.listed_at and archive.listed_at > now - RELISTED_AFTER
        if self._reading.is_whole or not (archive.is_behind and is_fresh):
            await self._read_roots()
        self._reading.has_answered = True
        while await self._read_some() and self._reading.is_whole:
            pass
        # A site that gives every page a new lastmod each time must not be read without a pause.
        unread = self._ready_pages().filter(is_article=None)
        return await self._ready_sitemaps().aexists() or await unread.aexists()

    async def _read_roots(self) -> None:
        archive, errors = self._archive, {}
        await sync_to_async(sitemap_list.note_roots)(archive)
        await sync_to_async(sitemap_list.recheck)(archive, self._reading.is_whole)
        roots = [root async for root in archive.sitemaps.filter(parent=None).order_by("tier")]
        for root in roots:
            try:
                await self._read_sitemap(root)
            except FeedError as error:
                if asks_to_wait(error) or root.url == archive.address:
                    raise
                errors[root.url] = error
                await sync_to_async(root.put_off)()
        problems = [f"lists {url}, which {error}" for url, error in errors.items()]
        if len(errors) == len(roots):
            raise FeedError("; ".join(problems))
        self._reading.problems += problems
        archive.listed_at = timezone.now()

    async def _read_some(self) -> bool:
        """Reads some sitemaps and then some pages, and says whether there were any."""
        try:
            return bool(
                await self._read_sitemaps() + await self._read_pages() + await self._check()
            )
        finally:
            listed = self._archive.pages.exclude(sitemap=None)
            counts = await listed.aaggregate(all=Count("pk"), read=Count("is_article"))
            self._archive.listed, self._archive.read = counts["all"], counts["read"]
            await self._archive.asave()
            self._reading.show(self._archive)

    async def _read_sitemaps(self) -> int:
        for count in range(SITEMAPS_A_POLL):
            if (sitemap := await self._ready_sitemaps().afirst()) is None:
                return count
            try:
                await self._read_sitemap(sitemap)
            except FeedError as error:
                await self._put_off(sitemap, error)
        return SITEMAPS_A_POLL

    async def _read_sitemap(self, sitemap: ArchiveSitemap) -> None:
        conditions = {sitemap.url: sitemap.conditions}
        downloader = Downloader(self._reading.crawler, conditions, self._reading.encoding)
        feed, sitemap.conditions = await downloader.get(sitemap.url)
        if feed:
            await sync_to_async(self._take_in)(sitemap, feed)
        sitemap.mark_read()
        sitemap.read_at = timezone.now()
        await sitemap.asave()

    def _take_in(self, sitemap: ArchiveSitemap, feed: Feed) -> None:
        archive, reading = self._archive, self._reading
        reading.intake += take_in(feed, archive.address, reading.options)
        archive.title = archive.title or feed.title
        sitemap_list.note(sitemap, feed)
        lists_own = any(sitemap_list.is_own(url, archive) for url, _ in feed.pages)
        if feed.pages and not (lists_own or feed.sitemaps or feed.entries or sitemap.parent_id):
            example = feed.pages[0][0]
            reading.problems.append(f"lists only other sites' pages, such as {example}")

    async def _read_pages(self) -> int:
        ready = self._ready_pages().order_by("tier", "-time", "-pk")
        if sitemap := await self._ready_sitemaps().afirst():
            ready = ready.filter(tier__lte=sitemap.tier)
        pages = [page async for page in ready.filter(is_article=None)[:PAGES_A_POLL]]
        # Changed pages get a share of their own, so that neither kind can keep the other waiting.
        room = max(PAGES_A_POLL - len(pages), PAGES_A_POLL // 10)
        changed = [page async for page in ready.exclude(is_article=None)[:room]]
        pages = sorted([*pages[: PAGES_A_POLL - len(changed)], *changed], key=_turn)
        for page in pages:
            try:
                await self._read_page(page)
            except FeedError as error:
                await self._put_off(page, error)
        return len(pages)

    async def _read_page(self, page: ArchivePage) -> None:
        reading, is_missing = self._reading, False
        try:
            outcome = await web_pages.read(page.url, reading.robots, reading.options)
        except web_pages.RefusedError as error:
            outcome, is_missing = Outcome(rejected=1), isinstance(error, web_pages.NoPageError)
        left_out = Intake(unpublished=Counter(["missing pages" if is_missing else "other pages"]))
        reading.intake += left_out if outcome.rejected else Intake(outcome)
        self._failures = 0
        # A sitemap may be out before its page, or a firewall may not let newsrec in yet.
        if is_missing and not page.is_article and page.failures < RETRIES_OF_MISSING:
            await sync_to_async(page.put_off)()
            return
        page.is_article = page.is_article or not outcome.rejected
        page.mark_read()
        await page.asave()

    async def _check(self) -> int:
        """Checks pages that have dropped out, once no unread sitemap may have taken them over."""
        if await self._ready_sitemaps().aexists():
            return 0
        dropped = self._archive.pages.filter(Q(is_article=True) | Q(is_article=None), sitemap=None)
        urls = {pk: url async for pk, url in dropped.values_list("pk", "url")[:CHECKS_A_POLL]}
        if urls:
            self._reading.count(await checks.check_now(list(urls.values()), self._reading.robots))
            await dropped.filter(pk__in=urls).adelete()
        return len(urls)

    async def _put_off(self, item: ArchiveSitemap | ArchivePage, error: FeedError) -> None:
        if asks_to_wait(error):
            raise error
        await sync_to_async(item.put_off)()
        problem = f"lists {item.url}, which {error}"
        self._failures += isinstance(item, ArchivePage)
        if self._failures == FAILURES_IN_A_ROW:
            raise FeedError(problem) from error
        self._reading.problems.append(problem)

    def _ready_sitemaps(self) -> QuerySet[ArchiveSitemap]:
        ready = self._archive.sitemaps.filter(ArchiveSitemap.ready())
        return ready.order_by("tier", "-time", "place")

    def _ready_pages(self) -> QuerySet[ArchivePage]:
        return self._archive.pages.filter(ArchivePage.ready()).exclude(sitemap=None)


def _turn(page: ArchivePage) -> tuple[int, int, int]:
    return page.tier, -page.time, -page.pk
