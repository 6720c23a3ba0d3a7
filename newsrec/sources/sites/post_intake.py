"""Publishes an API's posts, and withdraws those that have gone."""

from collections.abc import Mapping, Sequence
from statistics import mode

from asgiref.sync import sync_to_async
from django.db import transaction

from newsrec.articles import identity
from newsrec.articles.links import absolute, is_within, site_of
from newsrec.articles.publishing import publish
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.fetcher.errors import FeedError, OverLimitError, StatusError, asks_to_wait
from newsrec.models import ArchivePost, SiteArchive
from newsrec.sources.cms import versions
from newsrec.sources.cms.posts import BadPost, Post
from newsrec.sources.sites.apis.api import Api, NoPostsError, Order
from newsrec.sources.sites.apis.paging import SIZES
from newsrec.sources.sites.reading import Reading
from newsrec.storage import articles
from newsrec.storage.mongo import Document

# A poll starts with few, lest time-outs on a slow server use up every round.
FIRST_AT_ONCE = 25
FAILURES_IN_A_ROW = 3


class PostIntake:
    """The posts that one poll of an API takes in or drops."""

    def __init__(self, archive: SiteArchive, api: Api, reading: Reading) -> None:
        self._archive, self._api, self._reading = archive, api, reading
        self._at_once, self._most, self._failures = FIRST_AT_ONCE, SIZES[0], 0

    async def read(self, posts: list[ArchivePost]) -> None:
        """Fetches and publishes posts, fewer at a time if the server can't manage so many."""
        while posts:
            some = posts[: self._at_once]
            try:
                found = await self._api.posts([post.key for post in some])
            except FeedError as error:
                if not _may_be_their_fault(error):
                    raise
                if len(some) > 1:
                    self._at_once = self._most = len(some) // 2
                    continue
                await self._put_off(some[0], error)
            else:
                self._most += 1
                self._at_once, self._failures = min(2 * self._at_once, self._most), 0
                await self.take([post for post in some if post.key in found], found)
                await self.drop([post.key for post in some if post.key not in found])
            posts = posts[len(some) :]

    async def take(self, posts: list[ArchivePost], found: Mapping[str, Post]) -> None:
        """Publishes posts that have been fetched, which `found` has by key."""
        await sync_to_async(self._publish)(posts, found)

    async def drop(self, keys: Sequence[str]) -> None:
        """Forgets posts that the API no longer lists, and withdraws those that it says are gone."""
        posts = [post async for post in self._archive.posts.filter(key__in=keys)]
        for post in posts:
            if post.article_id and await self._api.has_gone(post.key):
                await sync_to_async(self._withdraw)(post)
            await post.adelete()

    async def _put_off(self, post: ArchivePost, error: FeedError) -> None:
        await self._api.listing(Order.ID, 1, 1)  # which raises, if the whole site is down
        await sync_to_async(post.put_off)()
        self._reading.problems.append(f"lists post {post.key.lstrip('0')}, which {error}")
        self._failures += 1
        if self._failures == FAILURES_IN_A_ROW:
            raise error

    def _publish(self, posts: list[ArchivePost], found: Mapping[str, Post]) -> None:
        options = self._reading.options
        rows = {post: row for post in posts if (row := self._row(post, found[post.key]))}
        self._note_front_end([row["url"] for row in rows.values()])
        rows = {post: row for post, row in rows.items() if self._is_on_own_site(row)}
        self._keep_to_own_site(rows)
        news = versions.compared(list(rows.values()))
        self._reading.count(publish(self._labelled(news.rows), options.shift))
        self._reading.count(Outcome(unchanged=len(news.outdated)))
        self._reading.problems += [
            f"lists post {row['id']}, which is empty" for row in news.untitled
        ]
        ids, stored = identity.place(list(rows.values()), clock.now())
        for post, article_id in zip(rows, ids, strict=True):
            post.article_id = article_id if article_id in stored else ""
        with transaction.atomic():
            for post in posts:
                post.mark_read()
                post.save()

    def _labelled(self, rows: Sequence[Document]) -> list[Document]:
        """Returns the rows with the source's labels. Another edition's article is only shared."""
        options, labelled = self._reading.options, []
        ids, stored = identity.place(rows, clock.now())
        for row, document in zip(rows, map(stored.get, ids), strict=True):
            fields = options.binding.applied({**row, **options.labels}, document, claims=True)
            labelled.append({"id": document["_id"]} | fields if document else fields)
        return labelled

    def _row(self, post: ArchivePost, given: Post) -> Document | None:
        problems = self._reading.problems
        try:
            row = self._api.row_of({"site_name": self._archive.title, **given})
        except BadPost as error:
            problems.append(f"lists post {post.key.lstrip('0')}, which {error}")
            return None
        if row.get("url"):
            return {"guid": f"{site_of(row['url'])} {row['id']}", **row}
        problems.append(f"lists post {row['id']}, which has no address")
        return None

    def _note_front_end(self, urls: list[str]) -> None:
        """Takes the site that a headless CMS's first posts are on for its home.

        That is settled once, and not for a site that another API serves, so that an API can't
        later lay claim to others' articles.
        """
        archive = self._archive
        if not urls or any(map(self._speaks_for, urls)):
            return
        site = mode(map(site_of, urls))
        home = absolute("/", next(url for url in urls if site_of(url) == site))
        others = SiteArchive.objects.exclude(pk=archive.pk).exclude(api="")
        is_taken = any(
            site_of(each.home) == site and site_of(each.api) != site_of(archive.api)
            for each in others
        )
        if not is_taken and not archive.posts.exclude(article_id="").exists():
            archive.home = home
            archive.save(update_fields=["home"])

    def _is_on_own_site(self, row: Document) -> bool:
        if not (is_own := self._speaks_for(row["url"])):
            advice = "to bring those, add that site's address"
            self._reading.problems.append(f"lists posts of {site_of(row['url'])}; {advice}")
        return is_own

    def _keep_to_own_site(self, rows: Mapping[ArchivePost, Document]) -> None:
        """Gives a guid of its own to each post that claims that of another site's article."""
        urls = {
            each["guid"]: (each["_id"], each["url"])
            for each in articles.having("guid", (row["guid"] for row in rows.values()))
            if "url" in each
        }
        for post, row in rows.items():
            article_id, url = urls.get(row["guid"], (post.article_id, ""))
            if article_id != post.article_id and not self._speaks_for(url):
                row["guid"] = f"{site_of(row['url'])} {row['guid']}"

    def _speaks_for(self, url: str) -> bool:
        """Says whether a page is on the site that named the API, or on that which serves it."""
        archive = self._archive
        ours = map(site_of, (archive.address, archive.home, self._api.url))
        return any(is_within(site, site_of(url)) for site in ours)

    def _withdraw(self, post: ArchivePost) -> None:
        # A post that was deleted and written again has a new id, but is the same article.
        if not self._archive.posts.filter(article_id=post.article_id).exclude(pk=post.pk).exists():
            self._reading.count(publish([{"id": post.article_id, "status": "unpublished"}]))


def _may_be_their_fault(error: FeedError) -> bool:
    """Says whether the posts may be the cause: too much at once, or one that breaks a plug-in."""
    if isinstance(error, StatusError):
        return error.status in (400, 414, 500, 502, 504) and not asks_to_wait(error)
    return isinstance(error, OverLimitError | NoPostsError)
