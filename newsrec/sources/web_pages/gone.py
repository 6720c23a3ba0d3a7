"""Withdraws an article whose page has gone, unless its whole site is broken, and restores it."""

import random
import re
from http import HTTPStatus
from urllib.parse import urljoin

from asgiref.sync import sync_to_async

from newsrec.articles import editing, holds
from newsrec.articles.cards import is_paywalled
from newsrec.articles.links import site_of
from newsrec.articles.publishing import publish
from newsrec.articles.twins import Origin
from newsrec.audit.entries import Actor
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import FetchResponse
from newsrec.models import AuditEntry
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import check_times
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec_core.time import DAY

STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
OTHERS_ASKED = 5

# The value of `unpublished` for these withdrawals. Whoever else withdraws the article replaces it.
_GONE = "gone"
_OTHERS_AMONG = 100  # of the site's newest articles


class BrokenSiteError(FeedError):
    """The error for a 404 from a site that answers no better for its other pages."""


async def withdraw(document: Document, answer: FetchResponse, robots: Robots) -> Outcome:
    """Withdraws the article whose page gave this answer, or raises BrokenSiteError."""
    is_scheduled = document["published_at"] > clock.now()  # and so has no page yet
    if is_scheduled or holds.source_version(document).get("withdrawn_at") is not None:
        return Outcome(unchanged=1)
    # A broken deploy answers 404, but a 410 is somebody's decision.
    if answer.status == HTTPStatus.NOT_FOUND:
        await _check_site(document, answer.url, robots)
    return await sync_to_async(_withdraw)(document, answer.status)


def may_be_hidden(document: Document, answer: FetchResponse) -> bool:
    """Says whether a 404 may only mean that a page isn't out yet, or isn't for everyone.

    That can be so if the publisher supplied the article, and its page has never been found.
    """
    is_fresh = document["published_at"] > clock.now() - DAY
    return (
        answer.status == HTTPStatus.NOT_FOUND
        and Origin.of(document) is Origin.PUBLISHER
        and (is_fresh or is_paywalled(document))
        and not check_times.was_found(document["number"])
    )


def is_gone(document: Document) -> bool:
    """Says whether an article was withdrawn because its page had gone, and for no other reason."""
    return document.get("unpublished") == _GONE


def restore(document: Document) -> Outcome:
    """Takes back the withdrawal of an article whose page is back. An editor's stands."""
    actor = Actor("newsrec, as its page came back", AuditEntry.Via.JOB)
    return editing.write(actor, [{"id": document["_id"], "status": "published"}])


def _withdraw(document: Document, status: int) -> Outcome:
    actor = Actor(f"newsrec, as its page answered {status}", AuditEntry.Via.JOB)
    outcome = editing.write(actor, [{"id": document["_id"], "status": "unpublished"}])
    publish([{"id": document["_id"], "unpublished": _GONE}])
    check_times.note_gone(document["number"], clock.now())
    return outcome


async def _check_site(document: Document, url: str, robots: Robots) -> None:
    """Raises FeedError if the site is down, or serves no other article and fails for two pages."""
    home = await robots.get(urljoin(url, "/"))
    if home and home.is_transient:
        raise BrokenSiteError(f"answered 404, but its site's home page answered {home.status}")
    failing = int(home is not None and home.status != HTTPStatus.OK)
    for other in await sync_to_async(_others)(document):
        if answer := await robots.get(other):
            if answer.status in (HTTPStatus.OK, HTTPStatus.GONE):
                return
            failing += 1
    if failing > 1:
        raise BrokenSiteError("answered 404, but its site serves none of its other articles either")


def _others(document: Document) -> list[str]:
    """Returns a few URLs of the site's other articles, at random, so that no few can mislead."""
    site = re.escape(site_of(document["url"]))
    wanted = {
        "canonical_url": {"$regex": f"^{site}/", "$ne": document["canonical_url"]},
        "withdrawn_at": {"$exists": False},
        "published_at": {"$lte": clock.now()},
    }
    newest = [("published_at", -1)]
    found = articles.collection().find(wanted, ["url"], sort=newest, limit=_OTHERS_AMONG)
    urls = [each["url"] for each in found]
    return random.sample(urls, min(len(urls), OTHERS_ASKED))
