"""Replaces a feed's excerpt with the text of the article's own page."""

from collections.abc import Iterable
from importlib.util import find_spec

from asgiref.sync import sync_to_async

from newsrec.articles.publishing import publish
from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import FetchResponse
from newsrec.sources.feeds.formats.decoding import decode
from newsrec.sources.feeds.intake import PAGE_GAVE_TEXT
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.feeds.rows import cleaned
from newsrec.storage import articles
from newsrec.text import plain_text


def check_installed() -> None:
    if not (find_spec("trafilatura") and find_spec("protego")):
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
    """Fetches a page and stores its text. It is tried again only if this raises FeedError."""
    if answer := await robots.get(url):
        answer.raise_if_transient()
    await sync_to_async(_keep)(article_id, answer)


def _keep(article_id: str, answer: FetchResponse | None) -> None:
    text = _extract(answer) if answer else ""
    # A paywall's page may say less than the feed did.
    is_fuller = len(text) > len((articles.get(article_id) or {}).get("body", ""))
    body = cleaned(body=text) if is_fuller else {}
    publish([{"id": article_id, PAGE_GAVE_TEXT: is_fuller, **body}])


def _extract(answer: FetchResponse) -> str:
    import trafilatura

    if not answer.body or "html" not in answer.headers.get("content-type", "html").lower():
        return ""
    page = decode(answer.body, answer.charset) if answer.charset else answer.body
    text = trafilatura.extract(page, url=answer.url, include_comments=False) or ""
    return plain_text.from_text(text.replace("\n", "\n\n"))
