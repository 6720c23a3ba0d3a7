"""Reads and writes the graph as a file of follows, for `import follows` and `export follows`."""

from collections.abc import Iterator

import polars as pl

from newsrec.base.outcome import Outcome
from newsrec.base.parts import in_parts
from newsrec.files.columns import FOLLOWS
from newsrec.files.frames import schema_of
from newsrec.social import accounts, changes, follows
from newsrec.social.changes import RELATIONS, RelationChange
from newsrec.storage.log import erasures
from newsrec_core.byline import canonical


def load(rows: pl.DataFrame, shift: int | None) -> tuple[Outcome, list[tuple[int, str]]]:
    """Imports follows, notifying nobody. Returns the counts, and refused rows' lines and causes.

    Of two changes to one relation between the same accounts, the later wins.
    """
    given = _changes(rows, shift or 0)
    faults = [(line, fault) for line, change in given.items() if (fault := change.fault)]
    gone = _gone({id for change in given.values() for id in change[:2]})
    good = [(c, line) for line, c in given.items() if not c.fault and gone.isdisjoint(c[:2])]
    latest = {(c.reader_id, canonical(c.other_id), c.relation): (c, line) for c, line in good}
    line_of, made = dict(latest.values()), []
    for part in in_parts(line_of, changes.AT_ONCE):
        applied = changes.apply(part)
        made += applied.made
        faults += [(line_of[each], str(follows.TooMany(each.relation))) for each in applied.refused]
    follows.bring_to_pages(list({change.reader_id for change in line_of}))
    added = sum(change.stands for change in made)
    said = {(c.reader_id, canonical(c.other_id), c.relation, c.stands) for c, _ in good}
    superseded = len(said) - len(latest)
    unchanged = len(given) - len(made) - len(faults) - superseded
    return Outcome(added, len(made) - added, unchanged, superseded=superseded), faults


def count() -> int:
    return sum(model._default_manager.count() for model in RELATIONS.values())


def frames() -> Iterator[pl.DataFrame]:
    for relation, model in RELATIONS.items():
        rows = model._default_manager.order_by("pk").values_list("reader__id", "other__id", "since")
        for part in in_parts(rows.iterator(), 50_000):
            given = [(reader, other, relation, since) for reader, other, since in part]
            yield pl.DataFrame(given, schema_of(FOLLOWS), orient="row")


def _changes(rows: pl.DataFrame, shift: int) -> dict[int, RelationChange]:
    """Returns each row's change, keyed by line number, in order of time. No time means now."""
    rows = pl.concat([schema_of(FOLLOWS).to_frame(), rows], how="diagonal")
    rows = rows.sort("time", nulls_last=True, maintain_order=True)
    action = pl.col("action").fill_null("follow")
    columns = rows.select(
        "line",
        "reader_id",
        "followed_id",
        relation=action.str.strip_prefix("un"),
        stands=~action.str.starts_with("un"),
        time=pl.col("time") + shift,
    )
    return {line: RelationChange(*fields) for line, *fields in columns.iter_rows()}


def _gone(account_ids: set[str]) -> set[str]:
    """Returns the ids of erased or merged readers, whom a file mustn't bring back."""
    gone = set(erasures.gone_since(account_ids, 0))
    return gone - accounts.numbers_of(gone).keys()
