"""Replaces a feed's excerpt with the text of its page, and fills in what the feed left out."""

from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec

from asgiref.sync import sync_to_async

from newsrec.articles.publishing import publish
from newsrec.base.config import config
from newsrec.fetcher.errors import FeedError
from newsrec.sources.feeds.intake import PAGE_GAVE_TEXT
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import intake, reading, refusals
from newsrec.sources.web_pages.page import Page
from newsrec.sources.web_pages.rows import body_of, row_of
from newsrec.storage import articles


def check_installed() -> None:
    if not find_spec("trafilatura"):
        raise FeedError(
            "Full text needs an extra. Run pip install '.[fulltext]' in newsrec's folder"
        )


def unread_pages(article_ids: Iterable[str]) -> dict[str, str]:
    """Returns the URLs of the pages not yet fetched, keyed by article id, in the order given."""
    ids = list(article_ids)
    stored = articles.by_id(ids)
    return {
        article_id: document["url"]
        for article_id in ids
        if "url" in (document := stored.get(article_id, {}))
        and not document.keys() & {PAGE_GAVE_TEXT, "withdrawn_at"}
    }


async def read_page(article_id: str, url: str, robots: Robots) -> None:
    """Fetches a page and stores what it adds. It is tried again only if this raises FeedError."""
    page = None
    with suppress(reading.RefusedError):
        page = await sync_to_async((await reading.visit(url, robots)).page)()
    await sync_to_async(_keep)(article_id, page)


def _keep(article_id: str, page: Page | None) -> None:
    document = articles.get(article_id) or {}
    row = {"id": article_id, PAGE_GAVE_TEXT: False}
    if page and not refusals.other_kind(page):
        row |= intake.additions(document, row_of(page, config().time_zone))
        # A paywall's page may say less than the feed did.
        if len(body := str(body_of(page).get("body", ""))) > len(document.get("body", "")):
            row |= {"body": body, PAGE_GAVE_TEXT: True}
    publish([row], document.get("moved_by"))
