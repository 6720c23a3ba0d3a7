"""Writes recommendations to a file, a batch of readers at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from exposure.newsletters import EXPORTED, REQUEST_PREFIX
from exposure.record import Exposure
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.exports import sent
from newsrec.exports.card_columns import with_cards
from newsrec.exports.export_formats import ExportFormat, table_of
from newsrec.exports.feeds import addresses
from newsrec.exports.recommenders import PICKS, RECOMMENDERS, PickBatch, for_everyone
from newsrec.files.formats import format_of
from newsrec.files.write import write_table
from newsrec.pages import audience
from newsrec.pages.batch_site import OfflineSite
from newsrec.pages.mail_exposures import mail_exposure
from newsrec.pages.serving import new_request_id
from newsrec.storage.failures import store_failure
from newsrec_core.slate import Pick, Reason


@dataclass(frozen=True)
class Export:
    """What an export of recommendations is to hold."""

    by: str
    top: int
    form: ExportFormat
    for_mail: bool = False  # every reader is to have picks, with cards as a mail shows them
    segment: str = ""
    filters: Mapping[str, Any] = field(default_factory=dict)  # keyword arguments for a `Query`
    record: bool = False
    feed_query: str | None = None  # that the addresses of feeds end in; None for no addresses


def export(asked: Export, path: Path, report: Callable[[float], None]) -> int:
    """Writes each reader's picks to a file, and returns the number of rows.

    They are recorded, if at all, only once the file is whole and on disk.
    """
    format_of(path)  # refuses a wrong name before the work
    site = OfflineSite.as_of(clock.now(), asked.filters)
    reader_ids = audience.admitted(audience.everyone(), asked.segment)
    recommender = for_everyone(RECOMMENDERS[asked.by]) if asked.for_mail else RECOMMENDERS[asked.by]
    to_record: list[pl.DataFrame] = []

    def rows_of(batch: PickBatch) -> pl.DataFrame:
        picks = with_cards(batch.picks, site, for_mail=asked.for_mail)
        rows = asked.form(batch._replace(picks=picks.with_columns(pl.col("score").round(6))))
        if asked.record:
            to_record.append(newsletters := _newsletters(batch, site.time))
            rows = _joined(rows, newsletters.select("reader_id", "request_id"))
        return rows if asked.feed_query is None else _with_feeds(rows, asked.feed_query)

    def frames() -> Iterator[pl.DataFrame]:
        done = 0
        for batch in recommender(site, reader_ids, asked.top):
            yield rows_of(batch)
            done += len(batch.asked)
            report(done / max(1, len(reader_ids)))

    rest = frames()
    first = next(rest, None)
    first = rows_of(PickBatch([], PICKS.to_frame(), [])) if first is None else first
    count = write_table(path, table_of(first), chain([first], rest))
    _record(to_record, site, path)
    return count


def _newsletters(batch: PickBatch, time: int) -> pl.DataFrame:
    """Returns a row for each reader with picks: a new request id, the articles, their sources."""
    rows = batch.picks.group_by("reader_id").agg("article", "source")
    ids = [REQUEST_PREFIX + new_request_id(time) for _ in range(len(rows))]
    return rows.with_columns(request_id=pl.Series(ids, dtype=pl.String))


def _record(frames: list[pl.DataFrame], site: OfflineSite, path: Path) -> None:
    def exposure(id: str, articles: list[int], sources: list[str], request_id: str) -> Exposure:
        picks = (Pick(n, Reason(source, "")) for n, source in zip(articles, sources, strict=True))
        items = site.site_cache.exposure_items(picks)
        return mail_exposure(request_id, id, site.time, EXPORTED, site.treatment(id), items)

    try:
        for frame in frames:
            sent.record([exposure(*row) for row in frame.iter_rows()])
    except Exception as error:
        if (failure := store_failure(error)) is None:
            raise
        raise UserError(
            f"{path} is whole and can be sent, but not all of it was recorded, "
            f"so some of its picks may come again. {failure}"
        ) from error


def _with_feeds(rows: pl.DataFrame, query: str) -> pl.DataFrame:
    ids = rows["reader_id"].unique()
    issued = addresses.issue(ids.to_list(), query)
    feeds = pl.DataFrame(issued, dict.fromkeys(addresses.COLUMNS, pl.String))
    return _joined(rows, feeds.select(pl.all().name.prefix("feed_")).with_columns(ids))


def _joined(rows: pl.DataFrame, by_reader: pl.DataFrame) -> pl.DataFrame:
    return rows.join(by_reader, "reader_id", "left", maintain_order="left")
