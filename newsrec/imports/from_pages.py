"""Imports an article from its web page, as a file or by its URL."""

from collections.abc import Callable, Mapping
from typing import Any

from asgiref.sync import async_to_sync

from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.fetcher.compression import unpacked
from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import Limits
from newsrec.files.times import zone_option
from newsrec.imports.from_feeds import unless_default
from newsrec.sources.feeds.crawler import Crawler, OutOfTimeError
from newsrec.sources.feeds.intake import ReadOptions
from newsrec.sources.feeds.locations import is_url, read_file, web_address
from newsrec.sources.feeds.robots import Robots
from newsrec.sources.web_pages import markup, reading
from newsrec.sources.web_pages.page import Page


def load_page(
    place: str,
    timezone: str,
    encoding: str,
    shift: int | None,
    values: Mapping[str, Any],
    remark: Callable[[str], None],
) -> Outcome:
    """Imports one page. One that gives no article counts as rejected, and a remark says why."""
    options = ReadOptions.for_import(place, zone_option(timezone), shift, values)
    said = unless_default(encoding)
    try:
        if is_url(place):
            return async_to_sync(_from_url)(place, options, said, remark)
        return _from_file(place, options, said, remark)
    except reading.RefusedError as error:
        remark(f"{place} {error}, so it gives no article.")
        return Outcome(rejected=1)
    except FeedError as error:
        raise UserError(f"{place} {error}.") from error
    except OutOfTimeError:
        raise UserError(f"{place} needs a second request, which its Crawl-delay forbids.") from None


async def _from_url(
    place: str, options: ReadOptions, encoding: str | None, remark: Callable[[str], None]
) -> Outcome:
    robots = Robots(Crawler(Limits.configured()))
    visit = await reading.visit(web_address(place), robots)
    outcome = await reading.act_on(visit, robots, options, reading.add_if_article, encoding)
    if visit.is_gone and outcome.updated:
        remark(f"{place} answered with status {visit.answer.status}, so its article is withdrawn.")
    return outcome


def _from_file(
    place: str, options: ReadOptions, encoding: str | None, remark: Callable[[str], None]
) -> Outcome:
    page = Page(markup.decode(unpacked(read_file(place), Limits.configured().size), encoding))
    outcome = reading.take_in_file(page, options)
    if outcome.added and not page.url and "url" not in options.labels:
        remark(f"{place} names no URL, so its article has none; --set url=... would give it one.")
    return outcome
