"""The past of the site itself, from its log."""

import polars as pl

from newsrec.replay.past import Past
from newsrec.storage import articles, exposure_queue
from newsrec.storage.log import events, exposures
from newsrec_core.event import EventType
from newsrec_core.meters import SEEN_OF_SERVED

MOST_EVENTS = 3_000_000  # the latest so many, which bounds memory however long the log is
MOST_PAGES = 100_000
_AT_ONCE = 200_000


def past_from_log() -> Past:
    exposure_queue.drain()
    rows = _latest_events()
    served = _latest_servings(rows.schema)
    # As in `Meters.shown`: where a site reports no impressions, what was served stands for them.
    if (rows["type"] == EventType.IMPRESSION).sum() <= SEEN_OF_SERVED * len(served):
        rows = pl.concat([served, rows])
    return Past.of(articles.catalogue_as_it_was(), rows)


def _latest_events() -> pl.DataFrame:
    end = events.last_sequence()
    starts = range(max(0, end - MOST_EVENTS), end + 1, _AT_ONCE)
    return pl.concat(events.at(range(start + 1, start + 1 + _AT_ONCE)) for start in starts)


def _latest_servings(schema: pl.Schema) -> pl.DataFrame:
    pages = exposures.after(exposures.last_sequence() - MOST_PAGES, MOST_PAGES)
    names = ("reader_id", "time", "device", "region", "article", "position")
    rows = [
        (page.reader_id, page.time, page.device, page.region, item[0], position)
        for _, page in pages
        for position, item in enumerate(page.items, 1)
    ]
    served = pl.DataFrame(rows, {name: schema[name] for name in names}, orient="row")
    served = served.with_columns(type=pl.lit(EventType.IMPRESSION.value, schema["type"]))
    return pl.concat([schema.to_frame(), served], how="diagonal")
