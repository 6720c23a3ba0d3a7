"""A site's reads as arrays, and the queries that are asked of them."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsrec_core.arrays import Integers


@dataclass(frozen=True)
class Query:
    time: int
    # The log's rows of what the reader read before `time`, oldest first.
    history: Integers
    candidates: Integers | None


class Log:
    """The reads of known articles, a row each in order of time. Articles are numbered from 0."""

    def __init__(self, articles: pl.DataFrame, events: pl.DataFrame) -> None:
        articles = articles.unique("id", keep="last").sort("id")
        self.ids: list[str] = articles["id"].to_list()
        self.number_of = {id: number for number, id in enumerate(self.ids)}
        self.published = articles["published_at"].fill_null(0).to_numpy()

        self.events = (
            events.select("reader_id", "article_id", "type", "time", "request_id")
            .filter(pl.col("time").is_not_null(), pl.col("article_id").is_in(self.ids))
            .sort("time", maintain_order=True)
        )
        reads = self.events.filter(type="read")
        self.time = reads["time"].to_numpy()
        self.article = reads["article_id"].replace_strict(self.number_of).to_numpy()

        readers = reads.with_row_index().group_by("reader_id", maintain_order=True).agg("index")
        self._reader_numbers = {id: number for number, id in enumerate(readers["reader_id"])}
        # All rows again, with each reader's together and still in order of time.
        self.by_reader = readers["index"].explode().cast(pl.Int64).to_numpy()
        self.reader = np.empty(len(reads), np.int64)
        counts = readers["index"].list.len().to_numpy()
        self.reader[self.by_reader] = np.repeat(np.arange(len(readers)), counts)
        self._reader_starts = np.append(0, counts.cumsum(dtype=np.int64))

    def history(self, reader: int, time: int) -> Integers:
        """Returns the rows of a reader's reads before a time."""
        rows = self.by_reader[self._reader_starts[reader] : self._reader_starts[reader + 1]]
        return rows[self.time[rows] < time]

    def queries(self, asked: pl.DataFrame) -> list[Query]:
        return [self._query(*row) for row in asked.select("reader_id", "time", "candidates").rows()]

    def _query(self, reader_id: str, time: int, given: list[str] | None) -> Query:
        reader = self._reader_numbers.get(reader_id)
        history = np.empty(0, np.int64) if reader is None else self.history(reader, time)
        known = [self.number_of[id] for id in dict.fromkeys(given or ()) if id in self.number_of]
        return Query(time, history, np.array(known, np.int64) if given else None)
