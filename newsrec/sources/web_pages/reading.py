"""Fetches one page and acts on the answer: adds, updates, moves, withdraws or restores."""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

from asgiref.sync import sync_to_async

from newsrec.articles.by_url import articles_at
from newsrec.articles.links import comparable, site_of, without_tracking
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.fetcher.compression import unpacked
from newsrec.fetcher.errors import FetchError
from newsrec.fetcher.fetch import FetchResponse, Limits
from newsrec.sources.feeds.intake import ReadOptions
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import check_times, gone, intake, markup, refusals
from newsrec.sources.web_pages.page import Page
from newsrec.storage.mongo import Document

_PERMANENT = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)


class RefusedError(Exception):
    """The error for a page that gives no article, however soon it is asked for again.

    Its message reads on from the page's URL.
    """


class NoPageError(RefusedError):
    """The error for an answer that holds no page, such as a 403 or a 404."""


@dataclass(frozen=True)
class Visit:
    """The answers to a request for a page: any redirects, and then the last."""

    url: str
    answers: list[FetchResponse]

    @property
    def answer(self) -> FetchResponse:
        return self.answers[-1]

    @property
    def has_moved(self) -> bool:
        """Whether only permanent redirects led to the page, so that it is the one asked for."""
        redirects = self.answers[:-1]
        return bool(redirects) and all(each.status in _PERMANENT for each in redirects)

    @property
    def is_gone(self) -> bool:
        """Whether the page has gone, by the word of its own site or of the one it moved to."""
        is_own = self.has_moved or site_of(self.answer.url) == site_of(self.url)
        return self.answer.status in gone.STATUSES and is_own

    def page(self, encoding: str | None = None) -> Page:
        answer = self.answer
        if answer.status != HTTPStatus.OK:
            raise NoPageError(f"answered with status {answer.status}")
        if "html" not in (kind := answer.headers.get("content-type", "html")).lower():
            raise RefusedError(f"is {kind.partition(';')[0]}, and not HTML")
        try:
            data = unpacked(answer.body, Limits.configured().size)
        except FetchError as error:
            raise RefusedError(str(error)) from None
        html = markup.decode(data, encoding or answer.charset)
        return Page(html, answer.url, answer.headers.get("x-robots-tag", ""))


async def visit(url: str, robots: Robots, may_follow: Callable[[str], bool] = bool) -> Visit:
    """Fetches a page. Raises RefusedError if it mayn't be had, and FeedError for what may pass."""
    answers = await robots.trail(url, may_follow)
    if not answers:
        raise RefusedError("is forbidden to newsrec by its site's robots.txt")
    answers[-1].raise_if_transient()
    if location := answers[-1].location:
        raise RefusedError(f"redirects to {location.partition('?')[0]}, which may not be fetched")
    return Visit(url, answers)


async def read(url: str, robots: Robots, options: ReadOptions) -> Outcome:
    """Reads a page that a sitemap lists, or raises RefusedError if it gives no article."""
    return await act_on(await visit(url, robots), robots, options, _add_if_listed)


async def act_on(
    visit: Visit,
    robots: Robots,
    options: ReadOptions,
    add: Callable[[Page, ReadOptions], Outcome] | None,
    encoding: str | None = None,
) -> Outcome:
    """Acts on a visit, and calls `add` for an article that is new.

    Without `add` it is only a check, which takes no field for an article that no page made.
    """
    bound = options.binding.editions
    document = (await sync_to_async(articles_at)([visit.url], bound)).get(visit.url)
    if document and visit.is_gone:
        if add is None and gone.may_be_hidden(document, visit.answer):
            return Outcome(unchanged=1)
        return await gone.withdraw(document, visit.answer, robots)
    return await sync_to_async(_take_in)(visit, document, options, add, encoding)


def add_if_article(page: Page, options: ReadOptions) -> Outcome:
    """Adds the article of a page that somebody asked for by name."""
    if reason := refusals.no_article(page, is_named=True):
        raise RefusedError(reason)
    return intake.add(page, options)


def take_in_file(page: Page, options: ReadOptions) -> Outcome:
    """Adds or updates the article of a saved page, which can't tell that a page still stands."""
    url = options.labels.get("url") or page.url
    if not (document := articles_at([url]).get(url)):
        return add_if_article(page, options)
    if reason := refusals.other_kind(page):
        raise RefusedError(reason)
    return intake.update(document, page, options)


def _add_if_listed(page: Page, options: ReadOptions) -> Outcome:
    if reason := refusals.unlisted(page) or refusals.no_article(page):
        raise RefusedError(reason)
    return intake.add(page, options)


def _take_in(
    visit: Visit,
    asked: Document | None,
    options: ReadOptions,
    add: Callable[[Page, ReadOptions], Outcome] | None,
    encoding: str | None,
) -> Outcome:
    page = visit.page(encoding)
    if reason := refusals.other_kind(page):
        raise RefusedError(f"redirects to a page that {reason}" if visit.answers[1:] else reason)
    found = articles_at([page.served_from, page.url], options.binding.editions)
    there = found.get(page.served_from) or found.get(page.url)
    if asked and visit.has_moved and _is_its_page(asked, there, page):
        return _update(asked, page, options, add is None, moved_to=_new_url(page, there))
    if there:
        return _update(there, page, options, add is None)
    return add(page, options) if add else Outcome(unchanged=1)


def _is_its_page(asked: Document, there: Document | None, page: Page) -> bool:
    """Says whether a redirect led to an article's own page, and not to one that replaces it."""
    if there is None:
        return not refusals.no_article(page) or page.mentions(asked["title"])
    if there["_id"] == asked["_id"]:
        return True
    # A reader may have been the first to reach the new address, which then made a second article.
    is_same = page.mentions(asked["title"]) or there["published_at"] == asked["published_at"]
    return is_same and site_of(asked["url"]) == site_of(there["url"])


def _new_url(page: Page, there: Document | None) -> str:
    """Returns the URL of a page that has moved. Its canonical link may still name the old one."""
    is_stale = there is not None and comparable(page.served_from) != there["canonical_url"]
    return without_tracking(page.served_from) if is_stale else page.url


def _update(
    document: Document, page: Page, options: ReadOptions, is_check: bool, moved_to: str = ""
) -> Outcome:
    is_own, outcomes = bool(moved_to) or intake.is_own_page(document, page), []
    if is_own:
        check_times.note_found(document["number"], clock.now())
        if gone.is_gone(document):
            outcomes.append(gone.restore(document))
    if is_own if intake.follows_page(document) else not is_check:
        outcomes.append(intake.update(document, page, options, moved_to))
    elif moved_to:
        outcomes.append(intake.move(document, moved_to))
    return Outcome(updated=1) if any(each.updated for each in outcomes) else Outcome(unchanged=1)
