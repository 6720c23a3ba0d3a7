"""Finds an API's new, changed and vanished posts, by comparing its list with our copy.

An API announces nothing, and lists no post that has gone. So each poll looks at the posts that
were last changed and last published, and at one page of a sweep through them all. If the API's
count then differs from ours, the page where the lists part is found by bisection.

A sweep goes through the pages in order of id, from the last to the first. Ids never tie, new posts
come behind it, and a deletion moves the other posts towards pages that are still to come.

An API that can't sort its posts, or choose them by id, is left to `post_walk`.
"""

import math
from collections.abc import Iterable
from http import HTTPStatus

from newsrec.base.parts import in_parts
from newsrec.fetcher.errors import FeedError, OverLimitError, StatusError
from newsrec.models import SiteArchive
from newsrec.sources.sites.apis.api import (
    Api,
    EmptiedError,
    Listing,
    Order,
    QueryIgnoredError,
    Stub,
)
from newsrec.sources.sites.apis.paging import Pager
from newsrec.sources.sites.post_intake import PostIntake
from newsrec.sources.sites.post_list import PostList
from newsrec.sources.sites.post_walk import PostWalk
from newsrec.sources.sites.reading import Reading

# More changes than fill these pages are left to a sweep, which can be resumed.
CHANGED_PAGES = 5


class PostChanges:
    """One poll of an API. Every step is saved, so the next poll goes on from wherever it ends."""

    def __init__(self, archive: SiteArchive, api: Api, reading: Reading) -> None:
        self._archive, self._api, self._reading = archive, api, reading
        self._pager, self._ours = Pager(api), PostList(archive)
        self._intake = PostIntake(archive, api, reading)

    async def follow(self) -> None:
        while True:
            try:
                return await (self._walk() if self._archive.is_walked else self._follow())
            except OverLimitError:
                # A server that ignores the choice of fields lists whole posts.
                if not self._pager.shrink():
                    raise
            except FeedError as error:
                if self._archive.is_walked or not _refuses_queries(error):
                    raise
                self._archive.is_walked, self._archive.unswept = True, 0
                self._pager = Pager(self._api)

    async def _walk(self) -> None:
        await PostWalk(self._archive, self._pager, self._intake, self._reading).follow()

    async def _follow(self) -> None:
        first = await self._pager.first(Order.MODIFIED)
        self._reading.has_answered = True
        if not first.stubs and first.pages <= 1:
            if await self._ours.count():
                raise EmptiedError
        elif first.pages <= 1:
            await self._compare(first, await self._ours.keys())
            self._archive.was_swept, self._archive.is_sweep_urgent = True, False
            self._archive.unswept, self._archive.unlisted = 0, first.total - len(first.stubs)
        else:
            await self._follow_many(first)
        while await self._read_some():
            pass

    async def _follow_many(self, first: Listing) -> None:
        await self._note_latest(first)
        await self._read_some()
        if not self._archive.is_sweep_urgent:
            await self._sweep_on()
        await self._finish_urgent_sweep()
        if not await self._bisect_differences():
            self._start_urgent_sweep()
            await self._finish_urgent_sweep()

    async def _note_latest(self, first: Listing) -> None:
        await self._ours.note(await self._last_changed(first))
        # A scheduled post goes live with the time of change that it had.
        newest = await self._pager.page(Order.PUBLISHED, 1)
        if newest.stubs:
            oldest = min(stub.published_at for stub in newest.stubs)
            await self._compare(newest, await self._ours.published_after(oldest))

    async def _last_changed(self, first: Listing) -> list[Stub]:
        """Returns the changes at the head of the list, and starts a sweep if any may be missed."""
        found: list[Stub] = []
        page, number, is_sure = first, 1, True
        while changed := await self._ours.changed(page.stubs, self._archive.was_swept):
            found += changed
            if number >= min(first.pages, CHANGED_PAGES):
                is_sure = is_sure and number >= first.pages
                break
            last, number = page.stubs[-1], number + 1
            page = await self._pager.page(Order.MODIFIED, number)
            # Posts of one time come in any order, so a page's end may hide some of them.
            if last in changed and page.stubs and page.stubs[0].modified == last.modified:
                is_sure = False
        if not is_sure:
            self._start_urgent_sweep()
            await self._archive.asave()
        return found

    def _start_urgent_sweep(self) -> None:
        self._archive.is_sweep_urgent, self._archive.unswept = True, 0

    async def _finish_urgent_sweep(self) -> None:
        while self._archive.is_sweep_urgent:
            await self._sweep_on()
            await self._read_some()

    async def _sweep_on(self) -> None:
        """Compares the sweep's next page."""
        archive = self._archive
        archive.unswept = archive.unswept or max(self._pager.total, await self._ours.count(), 1)
        number = self._pager.pages_for(archive.unswept)
        # Until the first sweep ends, our pages don't line up with the API's.
        ours = await self._ours.page(number, self._pager.size) if archive.was_swept else []
        await self._compare(await self._pager.page(Order.ID, number), ours)
        archive.unswept = (number - 1) * self._pager.size
        if number == 1:
            if archive.is_sweep_urgent and archive.was_swept:
                await self._count_unlisted()
            archive.was_swept, archive.is_sweep_urgent = True, False

    async def _count_unlisted(self) -> None:
        """Puts a difference that outlasts a sweep down to posts that a plug-in keeps from us."""
        await self._ours.note((await self._pager.page(Order.PUBLISHED, 1)).stubs)
        self._archive.unlisted = self._pager.total - await self._ours.count()

    async def _bisect_differences(self) -> bool:
        """Says whether the counts agree, after bisecting wherever that beats a sweep."""
        difference = await self._difference()
        pages = self._pager.pages_for(self._pager.total + abs(difference))
        if abs(difference) * (math.log2(pages or 1) + 2) > pages:
            return difference == 0
        for _ in range(abs(difference)):
            number = await self._first_different_page()
            ours = await self._ours.page(number, self._pager.size)
            await self._compare(await self._pager.page(Order.ID, number), ours)
            before, difference = difference, await self._difference()
            if difference in (0, before):
                break
        return difference == 0

    async def _difference(self) -> int:
        return self._pager.total - self._archive.unlisted - await self._ours.count()

    async def _first_different_page(self) -> int:
        low, high = 1, self._pager.pages_for(max(self._pager.total, await self._ours.count()))
        while low < high:
            middle = (low + high) // 2
            theirs = [stub.key for stub in (await self._pager.page(Order.ID, middle)).stubs]
            if theirs == await self._ours.page(middle, self._pager.size):
                low = middle + 1
            else:
                high = middle
        return low

    async def _compare(self, theirs: Listing, ours: Iterable[str]) -> None:
        """Notes a page's changes, and asks after the posts that we expected on it in vain."""
        if not theirs.total:
            raise EmptiedError
        await self._ours.note(theirs.stubs)
        missing = set(ours) - {stub.key for stub in theirs.stubs}
        for keys in in_parts(sorted(missing), self._pager.size):
            listed = await self._api.posts(keys, is_whole=False)
            await self._intake.drop([key for key in keys if key not in listed])

    async def _read_some(self) -> bool:
        """Saves the progress, reads the newest posts that wait, and says whether there were any."""
        archive = self._archive
        await archive.asave()
        if posts := await self._ours.ready(self._pager.size):
            await self._intake.read(posts)
        await self._ours.note_progress(self._pager.total)
        self._reading.show(archive)
        return bool(posts)


def _refuses_queries(error: FeedError) -> bool:
    is_refusal = isinstance(error, StatusError) and error.status == HTTPStatus.BAD_REQUEST
    return is_refusal or isinstance(error, QueryIgnoredError)
