"""Writes recommendations to a file, a batch of readers at a time."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import polars as pl

from newsrec.base import clock
from newsrec.exports.export_formats import ExportFormat, table_of
from newsrec.exports.recommenders import PICKS, RECOMMENDERS, PickBatch
from newsrec.files.formats import format_of
from newsrec.files.write import write_table
from newsrec.pages import audience
from newsrec.pages.batch_site import OfflineSite


def export(
    by: str,
    top: int,
    form: ExportFormat,
    segment: str,
    path: Path,
    report: Callable[[float], None],
) -> int:
    """Writes each reader's `top` picks to a file, and returns the number of rows."""
    format_of(path)  # refuses a wrong name before the work
    site = OfflineSite.as_of(clock.now())
    reader_ids, facts = audience.admitted(audience.everyone(), segment), article_facts(site)

    def shaped(batch: PickBatch) -> pl.DataFrame:
        picks = batch.picks.join(facts, "article", maintain_order="left")
        return form(batch._replace(picks=picks.with_columns(pl.col("score").round(6))))

    def frames() -> Iterator[pl.DataFrame]:
        done = 0
        for batch in RECOMMENDERS[by](site, reader_ids, top):
            yield shaped(batch)
            done += batch.asked
            report(done / max(1, len(reader_ids)))

    rest = frames()
    first = next(rest, None)
    first = shaped(PickBatch([], PICKS.to_frame(), 0)) if first is None else first
    return write_table(path, table_of(first), chain([first], rest))


def article_facts(site: OfflineSite) -> pl.DataFrame:
    names = {"id": "article_id", "title": "title", "url": "url", "category": "category"}
    rows = [card.fields() | {"article": number} for number, card in site.site_cache.cards.items()]
    return pl.DataFrame(rows, {"article": pl.Int32, **dict.fromkeys(names, pl.String)}).rename(
        names
    )
