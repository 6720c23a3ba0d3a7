"""Finds the weight that a reader's earlier events were given."""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np
from sqlalchemy import literal_column, select

from newsrec.storage.log.database import reading, rows_among, rows_at_once
from newsrec.storage.log.event_rows import ACTIVE_TYPES
from newsrec.storage.log.id_lists import is_among
from newsrec.storage.log.tables import article_numbers, events
from newsrec_core.arrays import Floats, Integers
from newsrec_core.event import FAMILY

Act: TypeAlias = tuple[str, str, int]  # a reader's id, an article's id and an event family

_EARLIER = (
    select(events.c.reader_id, article_numbers.c.id, events.c.type, events.c.weight)
    .join_from(article_numbers, events, events.c.article == article_numbers.c.number)
    .where(
        is_among(article_numbers.c.id, "articles"),
        events.c.type.in_([literal_column(str(kind)) for kind in ACTIVE_TYPES]),
        is_among(events.c.reader_id, "readers"),
    )
)


def at(sequences: Integers) -> Floats:
    """Returns the weights of the events with these sequences. One that is gone weighs 0."""
    rows = rows_among(
        select(*events.c["sequence", "weight"]), events.c.sequence, sequences.tolist()
    )
    found = {row.sequence: row.weight for row in rows}
    return np.array([found.get(sequence, 0.0) for sequence in sequences.tolist()], float)


def of(acts: Collection[Act]) -> dict[Act, float]:
    """Returns the largest weight in the log for each of these few acts, impressions aside."""
    if not acts:
        return {}
    readers, articles = list({act[0] for act in acts}), list({act[1] for act in acts})
    with reading() as connection:
        rows = rows_at_once(connection, _EARLIER, readers=readers, articles=articles)
    lightest_first = sorted(rows, key=lambda row: row[-1])
    return {
        (reader_id, article_id, int(FAMILY[kind])): float(weight)
        for reader_id, article_id, kind, weight in lightest_first
    }
