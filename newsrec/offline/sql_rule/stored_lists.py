"""Runs the SQL rule for recent readers, and stores their lists."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from newsrec.base.config import config, policy
from newsrec.offline.sql_rule import on_site
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.pages import audience
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage import reader_lists
from newsrec.storage.log import events, relevances
from newsrec_core.arrays import Records
from newsrec_core.time import DAY


def run(time: int) -> str:
    rule, site = SqlRule.read(), OfflineSite.as_of(time)
    recent = events.readers_since(time - policy().remembered_days * DAY)
    reader_ids = audience.admitted(sorted({*recent, *relevances.readers()}))
    batches = on_site.picks(rule, site, reader_ids, config().offline.rule_top)
    count = site.swap_in(reader_lists.SQL_RULE, map(_by_reader, batches))
    return f"{count:,} of {len(reader_ids):,} readers have a list"


def _by_reader(picks: pl.DataFrame) -> Iterator[tuple[str, Records]]:
    entries = picks.drop("reader_id").to_numpy(structured=True).astype(reader_lists.SQL_RULE.entry)
    runs = picks["reader_id"].rle().struct.unnest()
    lists = np.split(entries, runs["len"].cum_sum().to_list())
    return zip(runs["value"], lists, strict=False)
