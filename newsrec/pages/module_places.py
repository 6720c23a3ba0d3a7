"""Finds the module of a layout that each event came from, and the article's place in it.

A layout's positions count on through its modules, but a module's first place is a first place
however far down the page it is. So the counters and training go by the place in the module.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from newsrec.storage.log import exposures, stretches
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import DAY

# `module` is a number for one serving of one module. It `is_ranked` if the engine chose freely.
FOUND = pl.Schema({"module": pl.Int64(), "is_ranked": pl.Boolean(), "place": pl.UInt8()})
_RANKED_LISTS = ("recommended", "hot")
_PAIR = ("reader_id", "article")


def of(events: pl.DataFrame) -> pl.DataFrame:
    """Returns a row of `FOUND` for each event, with zeros for one that came from no layout.

    An event that names no page is matched to its reader's latest layout with the article in that
    visit. Use that only if the event is known to be from a page.
    """
    if exposures.has_layouts():
        events = events.select(*_PAIR, "request_id", "time").with_row_index()
        if parts := [part.select("index", *FOUND) for part in _matched(events)]:
            rows = events.join(pl.concat(parts), "index", "left", maintain_order="left")
            return rows.select(*FOUND).fill_null(strategy="zero")
    return pl.DataFrame({name: np.zeros(len(events), np.uint8) for name in FOUND}, FOUND)


def _matched(events: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Yields the events with their servings, in parts. Where no layout is found, none is joined."""
    ids = events["request_id"].drop_nulls().unique().to_list()
    if ids and len(layouts := stretches.pages_named(ids, only_layouts=True)):
        yield events.join(_servings(layouts), [*_PAIR, "request_id"])
    unnamed = events.filter(events["request_id"].is_null())
    # By the day, or one late event would fetch all that the other readers were served since.
    for _, part in unnamed.group_by(pl.col("time") // DAY) if len(unnamed) else ():
        times = part["time"].to_numpy()
        within = range(times.min() - VISIT_GAP, times.max() + 1)
        if len(layouts := stretches.layouts_of(part["reader_id"].unique().to_list(), within)):
            yield part.sort("time").join_asof(
                _servings(layouts).sort("time", "module"),
                on="time",
                by=_PAIR,
                tolerance=VISIT_GAP,
                check_sortedness=False,
            )


def _servings(layouts: pl.DataFrame) -> pl.DataFrame:
    modules = layouts.select(
        *("reader_id", "request_id", "time", "article"),
        module=pl.col("sequence") * 256 + pl.int_range(pl.len()).over("sequence"),
        is_ranked=pl.col("list").is_in(_RANKED_LISTS) & ~pl.col("is_editors"),
        place=pl.int_ranges(1, pl.col("article").list.len() + 1),
    )
    servings = modules.explode("article", "place").drop_nulls("article")
    return servings.cast({"article": pl.Int32, "place": pl.UInt8})
