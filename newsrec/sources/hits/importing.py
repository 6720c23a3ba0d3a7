"""Imports the hits of web analytics, as reads."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import polars as pl

from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.files.columns import HITS, Table
from newsrec.files.frames import schema_of
from newsrec.pages import events
from newsrec.sources.hits import analytics, dwell
from newsrec.sources.hits.url_index import UrlIndex, without_tracking
from newsrec.storage import articles

MOST_HITS = 20_000_000


class Hits:
    """One import of hits. A visit may span several files, so all are read before any is stored."""

    def __init__(self) -> None:
        self._parts = [analytics.classified(schema_of(HITS).to_frame())]
        self._count = 0
        self.unmatched: Counter[str] = Counter()  # hits, by page

    def read(
        self,
        path: Path,
        table: Table,
        timezone: str,
        encoding: str,
        report: Callable[[float], None],
        remark: Callable[[str], None],
    ) -> Outcome:
        parts, count, rejected = [], self._count, 0
        for batch in analytics.read_hits(path, table, timezone, encoding):
            for rejection in batch.rejected:
                remark(str(rejection))
            rejected += len(batch.rejected)
            parts.append(analytics.classified(batch.rows.drop("line")))
            count += int(parts[-1]["is_hit"].sum())
            if count > MOST_HITS:
                raise UserError(f"{path}: one import takes up to {MOST_HITS:,} hits.")
            report(batch.progress)
        self._parts += parts
        self._count = count
        return Outcome(rejected=rejected)

    def store(self, shift: int | None, remark: Callable[[str], None]) -> Outcome:
        rows = pl.concat(self._parts)
        found = articles.collection().find({"url": {"$exists": True}}, ["url", "published_at"])
        oldest_first = sorted(found, key=lambda article: article["published_at"])
        index = UrlIndex((article["_id"], article["url"]) for article in oldest_first)
        article_at = {}
        for page, count in rows.group_by("page").agg(pl.sum("is_hit")).iter_rows():
            article_at[page] = index.article_at(page)
            if count and article_at[page] is None:
                self.unmatched[without_tracking(page)] += count
        if self._count == self.unmatched.total():
            return Outcome()
        ids = pl.col("page").replace_strict(article_at, return_dtype=pl.String)
        reads = dwell.reads(rows.with_columns(article_id=ids), config().offline.last_hit_seconds)
        repeats = Outcome(unchanged=self._count - self.unmatched.total() - len(reads))
        stored, faults = events.load(reads, shift)
        for place, field, reason in faults:
            reader_id, article_id = reads.select("reader_id", "article_id").row(place)
            remark(f"A hit of {reader_id!r} on {article_id!r}: its {field} {reason}")
        return stored + repeats + Outcome(rejected=len(faults))
