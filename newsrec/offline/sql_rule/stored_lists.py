"""Runs the site's rule for recent readers, and stores their lists."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from newsrec.base.config import config, policy
from newsrec.offline.sql_rule.on_site import RuleOnSite, batch_size
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.offline.sql_rule.scratch_database import scratch_database
from newsrec.pages import audience, stream
from newsrec.pages.batch_site import OfflineSite
from newsrec.scheduling.reader_work import ReaderWork
from newsrec.storage.log import events, relevances
from newsrec.storage.reader_lists import SQL_RULE
from newsrec_core.arrays import Records
from newsrec_core.time import DAY


class RuleLists(ReaderWork[pl.DataFrame]):
    @staticmethod
    def read_files() -> dict[str, str]:
        rule = SqlRule.read()
        return {str(rule.path): rule.sql}

    @property
    def part_size(self) -> int:
        return batch_size(config().offline.rule_top)

    def reader_ids(self) -> list[str]:
        stream.settle()
        recent = events.readers_since(self.time - policy().remembered_days * DAY)
        return audience.admitted(sorted(dict.fromkeys([*recent, *relevances.readers()])))

    def begin(self) -> None:
        SQL_RULE.begin_next()

    def results(self, reader_ids: list[str]) -> pl.DataFrame:
        with scratch_database(config().offline) as database:
            return self._rule.picks(database, reader_ids)

    def store(self, result: pl.DataFrame) -> int:
        reader_ids = SQL_RULE.add_to_next(_by_reader(result))
        self._rule.site.forget_those_gone(SQL_RULE, reader_ids)
        return len(reader_ids)

    def swap_in(self, readers: int, stored: int) -> str:
        SQL_RULE.swap_in_next()
        return f"{stored:,} of {readers:,} readers have a list"

    @cached_property
    def _rule(self) -> RuleOnSite:
        [(path, sql)] = self.files.items()
        site = OfflineSite.as_of(self.time)
        return RuleOnSite(SqlRule(Path(path), sql), site, config().offline.rule_top)


def _by_reader(frame: pl.DataFrame) -> Iterator[tuple[str, Records]]:
    entries = frame.drop("reader_id").to_numpy(structured=True).astype(SQL_RULE.entry)
    runs = frame["reader_id"].rle().struct.unnest()
    lists = np.split(entries, runs["len"].cum_sum().to_list())
    return zip(runs["value"], lists, strict=False)
