"""Decides whose pages are checked, and how soon: the site's own, the fresh and served first."""

import math
from collections.abc import Collection, Iterable
from itertools import chain

from newsrec.articles.links import site_of
from newsrec.base.config import config
from newsrec.models import ApiKey, FeedSource, Role
from newsrec.models.rollups import ArticleSurface
from newsrec.sources.web_pages import check_times, gone
from newsrec.sources.web_pages.url_kinds import is_home
from newsrec.storage import articles, showings
from newsrec.storage.mongo import Document, each_in
from newsrec_core.time import DAY, HOUR, MINUTE, NEVER

EVERY = 5 * MINUTE
SHORTEST_INTERVAL = 15 * MINUTE
SERVED_INTERVAL = 3 * HOUR  # at the most, for an article that was served in the last day
LOOKED_AT = 1000  # articles of each kind in a run, so that an archive's size doesn't matter

_FIELDS = [
    *("number", "url", "canonical_url", "published_at", "arrived_at"),
    *("withdrawn_at", "unpublished", "expires_at"),
]


def own_sites() -> set[str]:
    """Returns the sites of the polled sources and of the public keys' origins."""
    keys = ApiKey.objects.filter(role=Role.PUBLIC, revoked_at=None)
    origins = chain.from_iterable(keys.values_list("origins", flat=True))
    return sites_of(FeedSource.objects.values_list("url", flat=True)) | set(map(site_of, origins))


def sites_of(source_urls: Iterable[str]) -> set[str]:
    """Returns the sites that sources speak for: feeds.example.com does for example.com too."""
    hosts = (site_of(url).split(".") for url in source_urls)
    return {".".join(labels[start:]) for labels in hosts for start in range(len(labels))}


def may_change(document: Document) -> bool:
    """Says whether what an article's page answers could change the article."""
    is_standing = "withdrawn_at" not in document or gone.is_gone(document)
    has_page = document.get("url", "").lower().startswith("http") and "canonical_url" in document
    return is_standing and has_page and not is_home(document["url"])


def most_overdue(sites: Collection[str], now: int, only_due: bool = False) -> list[Document]:
    """Returns the articles on these sites that may be checked, the most overdue first."""
    if not sites:
        return []
    served, doubted = _served_since(now - DAY), check_times.doubted(LOOKED_AT)
    numbers = {*served, *doubted, *check_times.lately_gone(LOOKED_AT), *_turn_of_archive(now)}
    found = [
        each
        for each in _newest_and(numbers, now)
        if may_change(each) and site_of(each["url"]) in sites and _is_current(each, now)
    ]
    lateness = {}
    checked = check_times.last_checked([each["number"] for each in found])
    for document, time in zip(found, checked, strict=True):
        number, since = document["number"], time or document.get("arrived_at", 0)
        interval = _interval(document, number in served, now) * config().minute_seconds / 60
        lateness[number] = math.inf if number in doubted else (now - since) / interval
    found.sort(key=lambda each: -lateness[each["number"]])
    return [each for each in found if not only_due or lateness[each["number"]] >= 1]


def _interval(document: Document, is_served: bool, now: int) -> float:
    """Returns the time between checks: a quarter of that since publication, or since it went."""
    if gone.is_gone(document):
        shortest, age = EVERY, now - document.get("withdrawn_at", 0)
    else:
        shortest, age = SHORTEST_INTERVAL, now - document["published_at"]
    longest = SERVED_INTERVAL if is_served else check_times.LONGEST_INTERVAL
    return float(min(max(age / 4, shortest), longest))


def _is_current(document: Document, now: int) -> bool:
    """Says whether an article is out. A scheduled one has no page yet."""
    return bool(document["published_at"] <= now < document.get("expires_at", NEVER))


def _newest_and(numbers: Iterable[int], now: int) -> Iterable[Document]:
    out, newest = {"published_at": {"$lte": now}}, [("published_at", -1)]
    found = list(articles.collection().find(out, _FIELDS, sort=newest, limit=LOOKED_AT))
    for among in each_in(numbers):
        found += articles.collection().find({"number": among}, _FIELDS)
    return {each["number"]: each for each in found}.values()


def _served_since(time: int) -> set[int]:
    logged = ArticleSurface.objects.filter(last_served_at__gte=time).order_by("-last_served_at")
    numbers = logged.values_list("article", flat=True)[:LOOKED_AT]
    return {*numbers, *showings.latest_since(time, LOOKED_AT)}


def _turn_of_archive(now: int) -> range:
    """Returns the articles' numbers whose turn it is. Runs go round all of them."""
    last = articles.collection().find_one({}, ["number"], sort=[("number", -1)])
    turns = (last["number"] if last else 0) // LOOKED_AT + 1
    start = now // EVERY % turns * LOOKED_AT
    return range(start, start + LOOKED_AT)
