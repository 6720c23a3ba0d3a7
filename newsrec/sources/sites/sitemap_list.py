"""Keeps our copy of what a site's sitemaps list."""

import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from newsrec.articles.links import are_related, canonical, site_of
from newsrec.base import clock
from newsrec.base.parts import in_parts
from newsrec.files.columns import URL_LENGTH
from newsrec.models import ArchivePage, ArchiveSitemap, SiteArchive
from newsrec.sources.feeds.entry import Feed
from newsrec.sources.feeds.identity import digest
from newsrec.sources.feeds.rows import time_of

NEWS, POSTS, UNKNOWN, OTHERS = range(4)
# Of the sitemaps that no index says have changed, a poll reads the likeliest and the stalest.
LIKELIEST = STALEST = 5
TRUSTED_FOR = timedelta(days=1)

# By the words in a sitemap's path. The first that matches counts, for names such as posts-page.
_TIERS = (
    (OTHERS, r"tags?|categor\w+|taxonom\w+|authors?|users?|pages?|topics?|attachments?|products?"),
    (NEWS, r"\w*news"),
    (POSTS, r"posts?|articles?|stor(y|ies)|blog"),
)
_DATE_IN_PATH = re.compile(r"/((?:19|20)\d\d)[/-]([01]\d)(?:[/-]([0-3]\d))?\b")

Listed = Sequence[tuple[str, str]]  # URLs, each with its lastmod


def note_roots(archive: SiteArchive) -> None:
    """Has the sitemaps that were found for the site wait to be read, even if they just failed."""
    _note_sitemaps(archive, None, [(url, "") for url in archive.urls])
    archive.sitemaps.filter(parent=None).update(is_waiting=True, retry_at=None)


def recheck(archive: SiteArchive, is_whole: bool) -> None:
    """Queues sitemaps that may have changed unannounced.

    That is a few, or with `is_whole` all, and then pages that were put off are tried at once too.
    """
    is_doubted = Q(is_announced=False) | Q(read_at__lt=timezone.now() - TRUSTED_FOR)
    doubted = archive.sitemaps.filter(is_doubted, is_waiting=False)
    if is_whole:
        archive.pages.filter(is_waiting=True).exclude(retry_at=None).update(retry_at=None)
    else:
        changed_last = F("changed_at").desc(nulls_last=True)
        likeliest = doubted.order_by("tier", changed_last, "-time", "place")[:LIKELIEST]
        chosen = [*likeliest, *doubted.order_by("read_at")[:STALEST]]
        doubted = doubted.filter(pk__in=[sitemap.pk for sitemap in chosen])
    doubted.update(is_waiting=True)


def note(sitemap: ArchiveSitemap, feed: Feed) -> None:
    """Notes what a sitemap or an index lists now. The caller saves the sitemap."""
    if (version := digest(feed.pages)) == sitemap.version:
        return
    if feed.sitemaps:
        _note_sitemaps(sitemap.archive, sitemap, feed.pages)
    else:
        _note_pages(sitemap, feed)
    sitemap.changed_at = timezone.now() if sitemap.version else None
    sitemap.version = version


def is_own(url: str, archive: SiteArchive) -> bool:
    sites = (archive.address, archive.home)
    return any(are_related(site_of(url), site_of(site)) for site in sites)


@transaction.atomic
def _note_sitemaps(archive: SiteArchive, index: ArchiveSitemap | None, listed: Listed) -> None:
    known = {sitemap.key: sitemap for sitemap in archive.sitemaps.all()}
    unlisted = {key for key, each in known.items() if each.parent_id == (index and index.pk)}
    for position, (url, lastmod) in enumerate(listed):
        key, time, tier = digest(url), time_of([lastmod], "UTC") or 0, _tier(url)
        unlisted.discard(key)
        if key not in known:
            known[key] = ArchiveSitemap(archive=archive, parent=index, key=key, url=url, time=-1)
        # Sites add to one end of an index or the other, more often the last.
        place = min(2 * position + 1, 2 * (len(listed) - 1 - position))
        if time > (sitemap := known[key]).time:
            sitemap.time, sitemap.tier, sitemap.place, sitemap.is_waiting = time, tier, place, True
            sitemap.is_announced = bool(time) and ":" in lastmod and tier != NEWS
            sitemap.save()
    for keys in in_parts(unlisted):
        archive.sitemaps.filter(key__in=keys).delete()


def _note_pages(sitemap: ArchiveSitemap, feed: Feed) -> None:
    archive = sitemap.archive
    before = sitemap.pages.values_list("url", "lastmod", "key")
    keys = {(url, lastmod): key for url, lastmod, key in before}
    dropped, pages = set(keys.values()), {}
    for url, lastmod in feed.pages:
        modified = time_of([lastmod], "UTC") or 0
        if key := keys.get((url, modified)):
            dropped.discard(key)
        elif len(url) <= URL_LENGTH and is_own(url, archive):
            page = _page(sitemap, url, modified)
            pages[page.key] = page
    for part in in_parts(pages.values(), 1000):
        known = {page.key: page for page in archive.pages.filter(key__in=[p.key for p in part])}
        ArchivePage.objects.bulk_create(
            _changed(part, known),
            update_conflicts=True,
            unique_fields=["archive", "key"],
            update_fields=["sitemap", "tier", "time", "lastmod", "is_waiting"],
        )
    for some in in_parts(dropped - pages.keys()):
        sitemap.pages.filter(key__in=some).update(sitemap=None)


def _page(sitemap: ArchiveSitemap, url: str, modified: int) -> ArchivePage:
    now = clock.now()
    # With no date, a page that a sitemap has gained is newer than those that it began with.
    time = _time_in(url) or modified or (now if sitemap.version else 0)
    return ArchivePage(
        archive_id=sitemap.archive_id,
        sitemap_id=sitemap.pk,
        key=digest(canonical(url)),
        url=url,
        tier=sitemap.tier,
        time=min(time, now),
        lastmod=modified,
    )


def _changed(pages: list[ArchivePage], known: dict[str, ArchivePage]) -> Iterable[ArchivePage]:
    """Yields the pages that are new, have a later lastmod, or have moved to this sitemap."""
    for page in pages:
        if (before := known.get(page.key)) is None:
            yield page
        elif page.lastmod > before.lastmod:
            # A list's lastmod moves with every article, but a post may have been closed a while.
            page.is_waiting = before.is_article is not False or page.tier <= POSTS
            yield page
        elif before.sitemap_id is None or page.tier < before.tier:
            page.is_waiting, page.lastmod = before.is_waiting, before.lastmod
            yield page


def _tier(url: str) -> int:
    words = re.findall(r"[a-z]+", urlsplit(url).path.lower().replace("sitemap", " "))
    matching = (tier for tier, names in _TIERS if any(re.fullmatch(names, w) for w in words))
    return next(matching, UNKNOWN)


def _time_in(url: str) -> int | None:
    date = _DATE_IN_PATH.search(url)
    return date and time_of([f"{date[1]}-{date[2]}-{date[3] or '01'}"], "UTC")
