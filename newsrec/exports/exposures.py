"""The log's exposures as a table, with a row for each article that was served."""

from collections.abc import Callable, Iterator
from pathlib import Path

import orjson
import polars as pl

from exposure.record import Exposure, variant_in
from newsrec.files.columns import Column, Table
from newsrec.files.frames import schema_of
from newsrec.files.write import write_table
from newsrec.storage import exposure_queue
from newsrec.storage.log import exposures, one_reader

PAGES_AT_ONCE = 2000
EXPOSURES = Table(
    "exposures",
    (
        *(Column(name, "id") for name in ("request_id", "reader_id")),
        Column("time", "time"),
        *(Column(name, "text") for name in ("list", "module", "surface")),
        *(Column(name, "integer") for name in ("position", "position_in_list")),
        Column("article_id", "id"),
        Column("source", "text"),
        Column("version", "integer"),
        Column("chance", "number"),
        *(Column(name, "text") for name in ("policy", "device", "region")),
        Column("arms", "json"),
        Column("variant", "text"),
    ),
)


def export(path: Path, report: Callable[[float], None]) -> int:
    """Writes the pages that were served by now, and returns the number of rows."""
    exposure_queue.drain()
    return write_table(path, EXPOSURES, _frames(exposures.last_sequence(), report))


def _frames(end: int, report: Callable[[float], None]) -> Iterator[pl.DataFrame]:
    sequence = 0
    while sequence < end and (part := exposures.after(sequence, PAGES_AT_ONCE)):
        pages = [page for its_sequence, page in part if its_sequence <= end]
        ids = one_reader.article_ids({item[0] for page in pages for item in page.items})
        rows = [row for page in pages for row in _rows(page, ids)]
        yield pl.DataFrame(rows, schema_of(EXPOSURES), orient="row")
        sequence = part[-1][0]
        report(min(1, sequence / end))


def _rows(page: Exposure, ids: dict[int, str]) -> Iterator[tuple[object, ...]]:
    arms = orjson.dumps(page.arms).decode() if page.arms else None
    for each in page.lists:
        for place, item in enumerate(each.items):
            (article, source, version, chance), variant = item[:4], variant_in(item)
            yield (
                *(page.request_id, page.reader_id, page.time),
                *(each.name, each.module, each.surface, each.first + place, place + 1),
                *(ids[article], source, version, chance),
                *(page.policy, page.device, page.region, arms, variant and variant[0]),
            )
