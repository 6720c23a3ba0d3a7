"""Imports the hits of web analytics, as reads."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import polars as pl

from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.files.columns import HITS
from newsrec.files.frames import schema_of
from newsrec.files.read import read_table
from newsrec.pages import events
from newsrec.sources.hits import analytics, dwell
from newsrec.sources.hits.url_index import UrlIndex, without_tracking
from newsrec.storage import articles

MOST_HITS = 20_000_000


class Hits:
    """One import of hits. A visit may span several files, so all are read before any is stored."""

    def __init__(self) -> None:
        self._parts = [schema_of(HITS).to_frame()]
        self._count = 0
        self.unmatched: Counter[str] = Counter()  # hits, by page

    def read(
        self,
        path: Path,
        timezone: str,
        encoding: str,
        report: Callable[[float], None],
        remark: Callable[[str], None],
    ) -> Outcome:
        file_format, parts, rejected = analytics.format_for(path, encoding), [], 0
        read = read_table(path, HITS, timezone=timezone, encoding=encoding, file_format=file_format)
        for batch in read:
            for rejection in batch.rejected:
                remark(str(rejection))
            rejected += len(batch.rejected)
            parts.append(batch.rows.drop("line"))
            if self._count + sum(map(len, parts)) > MOST_HITS:
                raise UserError(f"{path}: one import takes up to {MOST_HITS:,} hits.")
            report(batch.progress)
        self._parts += parts
        self._count += sum(map(len, parts))
        return Outcome(rejected=rejected)

    def store(self, shift: int | None, remark: Callable[[str], None]) -> Outcome:
        hits = pl.concat(self._parts)
        found = articles.collection().find({"url": {"$exists": True}}, ["url", "published_at"])
        oldest_first = sorted(found, key=lambda article: article["published_at"])
        index = UrlIndex((article["_id"], article["url"]) for article in oldest_first)
        article_at = {}
        for page, count in hits.group_by("page").len().iter_rows():
            article_at[page] = index.article_at(page)
            if article_at[page] is None:
                self.unmatched[without_tracking(page)] += count
        if len(hits) == self.unmatched.total():
            return Outcome()
        ids = pl.col("page").replace_strict(article_at, return_dtype=pl.String)
        reads = dwell.reads(hits.with_columns(article_id=ids), config().offline.last_hit_seconds)
        repeats = Outcome(unchanged=len(hits) - self.unmatched.total() - len(reads))
        stored, faults = events.load(reads, shift)
        for place, field, reason in faults:
            reader_id, article_id = reads.select("reader_id", "article_id").row(place)
            remark(f"A hit of {reader_id!r} on {article_id!r}: its {field} {reason}")
        return stored + repeats + Outcome(rejected=len(faults))
