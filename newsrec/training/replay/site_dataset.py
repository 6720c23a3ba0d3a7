"""Builds a dataset from the site's own log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from exposure.record import LAYOUT
from newsrec.base.browser_ids import is_a_browsers
from newsrec.base.parts import in_parts
from newsrec.crowd import sponsored
from newsrec.models import SocialAccount
from newsrec.pages import module_places, subscribers
from newsrec.social import accounts, ties
from newsrec.storage import articles, exposure_queue, sql
from newsrec.storage.log import events, exposures
from newsrec.training.replay.dataset import Dataset
from newsrec.training.replay.friendships import Span
from newsrec_core.article_counters import SEEN_OF_SERVED
from newsrec_core.event import EventType
from newsrec_core.time import NEVER

MOST_EVENTS = 3_000_000  # the latest so many, which bounds memory however long the log is
MOST_PAGES = 100_000
_AT_ONCE = 200_000


def dataset_from_log() -> Dataset:
    exposure_queue.drain()
    rows = _latest_events()
    served = sponsored.left_out_of(_latest_servings(rows.schema))
    # As in `ArticleCounters.shown`: where a site reports no impressions, servings stand for them.
    to_servers = len(served.filter(weight=1))
    seen = sponsored.left_out_of(rows.select("article", "type"))["type"] == EventType.IMPRESSION
    if seen.sum() <= SEEN_OF_SERVED * to_servers:
        rows = pl.concat([served, rows])
    dataset = Dataset.of(articles.catalogue_as_it_was(), rows)
    dataset = replace(dataset, profiles=subscribers.stated())
    if SocialAccount.objects.exists():
        return dataset.with_follows(_follows(dataset.events.readers))
    return dataset


def _follows(reader_ids: Sequence[str]) -> Iterator[Span]:
    """Yields the readers' follows, ended ones too, but none that is private or hidden now."""
    for part in in_parts(accounts.numbers_of(reader_ids).values()):
        for table, until in (("follow", str(NEVER)), ("unfollow", "f.until")):
            statement = f"""
                SELECT me.id, friend.id, f.since, {until} FROM newsrec_{table} f
                CROSS JOIN newsrec_socialaccount me CROSS JOIN newsrec_socialaccount friend
                WHERE f.reader_id IN {sql.listed(part)} AND me.number = f.reader_id
                    AND friend.number = f.other_id AND friend.shares_activity AND {ties.COUNTS}"""
            yield from map(Span._make, sql.rows(statement))


def _latest_events() -> pl.DataFrame:
    end = events.last_sequence()
    starts = range(max(0, end - MOST_EVENTS), end + 1, _AT_ONCE)
    parts = (events.at(range(start + 1, start + 1 + _AT_ONCE)) for start in starts)
    return pl.concat(part.hstack(module_places.of(part)) for part in parts)


def _latest_servings(schema: pl.Schema) -> pl.DataFrame:
    """Returns feeds' servings as impressions. A layout's are mostly out of view, so it has none."""
    names = ("reader_id", "time", "device", "region", "weight", "article", "position")
    rows = [
        (page.reader_id, page.time, page.device, page.region, weight, item[0], position)
        for page in reversed(exposures.latest_pages(MOST_PAGES))
        if page.page != LAYOUT
        for weight in [0.0 if page.by_token or is_a_browsers(page.reader_id) else 1.0]
        for position, item in enumerate(page.items, 1)
    ]
    served = pl.DataFrame(rows, {name: schema[name] for name in names}, orient="row")
    served = served.with_columns(type=pl.lit(EventType.IMPRESSION.value, schema["type"]))
    return pl.concat([schema.to_frame(), served], how="diagonal")
