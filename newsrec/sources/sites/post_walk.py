"""Follows an API that can only list its posts page by page, by reading the pages in turn."""

from newsrec.base.parts import in_parts
from newsrec.models import SiteArchive
from newsrec.sources.sites.apis.api import EmptiedError, Listing, Order, key_of
from newsrec.sources.sites.apis.paging import Pager
from newsrec.sources.sites.post_intake import PostIntake
from newsrec.sources.sites.post_list import PostList
from newsrec.sources.sites.reading import Reading

# Besides the first, unless the count shows that we are behind, or a user is waiting.
PAGES_A_POLL = 10


class PostWalk:
    """One poll of such an API. Its place is kept as the count of posts that are still to come."""

    def __init__(
        self, archive: SiteArchive, pager: Pager, intake: PostIntake, reading: Reading
    ) -> None:
        self._archive, self._pager, self._intake, self._reading = archive, pager, intake, reading
        self._ours = PostList(archive)

    async def follow(self) -> None:
        first = await self._pager.first(Order.ANY)
        self._reading.has_answered = True
        await self._take_in(first)
        passed = first.total - self._archive.unswept if self._archive.unswept else 0
        others = range(2, first.pages + 1)
        to_come = others[max(passed // self._pager.size - 1, 0) :]
        if await self._is_behind():
            await self._walk(first, to_come)
            if to_come != others and await self._is_behind():
                await self._walk(first, others)
        else:
            await self._walk(first, others if self._reading.is_whole else to_come[:PAGES_A_POLL])

    async def _walk(self, first: Listing, numbers: range) -> None:
        """Reads these pages. If they and the first are the whole list, it drops what they lack."""
        archive, seen, totals = self._archive, {stub.key for stub in first.stubs}, {first.total}
        for number in numbers:
            page = await self._pager.page(Order.ANY, number)
            await self._take_in(page)
            seen.update(stub.key for stub in page.stubs)
            totals.add(page.total)
            archive.unswept = max(0, page.total - number * self._pager.size)
            await archive.asave()
        if not numbers or numbers[-1] == first.pages:
            archive.unswept = 0
        # A deletion on the way moves a post to a page that has been read, and so hides it.
        if len(numbers) + 1 >= first.pages and len(totals) == 1:
            for keys in in_parts(sorted(set(await self._ours.keys()) - seen), self._pager.size):
                await self._intake.drop(keys)
            archive.unlisted = first.total - len(seen)
            await self._ours.note_progress(first.total)

    async def _take_in(self, page: Listing) -> None:
        if not page.total and await self._ours.count():
            raise EmptiedError
        await self._ours.note(page.stubs)
        if posts := await self._ours.waiting_among(page.stubs):
            await self._intake.take(posts, {key_of(post): post for post in page.posts})
        await self._ours.note_progress(page.total)
        self._reading.show(self._archive)

    async def _is_behind(self) -> bool:
        archive = self._archive
        return not archive.read == archive.listed == await self._ours.count()
