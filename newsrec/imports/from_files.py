"""Imports a file, and brings what it held to the pages."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import polars as pl

from newsrec.accounts import profiles
from newsrec.articles import backlog, file_rows, holds, publishing
from newsrec.articles.timing import NeverShown, Writer
from newsrec.base.child import alongside
from newsrec.base.outcome import Outcome
from newsrec.base.parts import in_parts
from newsrec.files.columns import EVENTS, FOLLOWS, READERS, RELEVANCES, Table
from newsrec.files.gzipped import is_gzipped
from newsrec.files.read import Rejection, RowBatch, read_table
from newsrec.pages import events, stream
from newsrec.pages.jobs import HOT
from newsrec.related import turns
from newsrec.social import endorsements
from newsrec.social import files as follows
from newsrec.storage import refresh_barrier
from newsrec.storage.articles import with_holds
from newsrec.storage.lease import STREAM, Lease
from newsrec.storage.log import relevances
from newsrec.storage.mongo import Document
from newsrec.trends.jobs import TRENDS
from newsrec.who_to_follow import graph_updates

TABLES = {table.name: table for table in (file_rows.TABLE, EVENTS, READERS, FOLLOWS, RELEVANCES)}
AT_ONCE = 2000
RELEVANCES_AT_ONCE = 10_000
LARGE = 3_000_000  # bytes of events, above which a second process is worth starting
_GZIP_RATIO = 4  # about what a file of events shrinks by


def load_file(
    table: Table,
    path: Path,
    timezone: str,
    encoding: str,
    shift: int | None,
    report: Callable[[float], None],
    remark: Callable[[str], None],
) -> Outcome:
    """Imports a file as one of `TABLES`, which may have a mapping."""
    kind, outcome, notes = table.name, Outcome(), Counter[str]()
    ignored: tuple[str, ...] = ()
    suggested: tuple[str, ...] = ()
    for batch in read_table(path, table, timezone=timezone, encoding=encoding):
        if kind == "articles":
            stored, faults = _load_articles(batch, shift, notes)
        elif kind == "follows":
            stored, faults = follows.load(batch.rows, shift)
        elif kind == "events":
            stored, bad = events.load(batch.rows, shift)
            faults = [(batch.rows["line"][place], f"{field} {why}") for place, field, why in bad]
        else:
            load = _load_relevances if kind == "relevances" else _load_readers
            stored, faults = load(batch.rows.drop("line")), []
        rejected = [*batch.rejected, *(Rejection(str(path), *fault) for fault in faults)]
        for rejection in sorted(rejected, key=lambda each: each.line):
            remark(str(rejection))
        outcome += stored + Outcome(rejected=len(rejected))
        ignored, suggested = batch.ignored, batch.suggested
        report(batch.progress)
    notes["rows left out, since a later row says otherwise of the same thing"] = outcome.superseded
    for note, count in (+notes).items():
        remark(f"{path}: {note}: {count:,}")
    if ignored:
        remark(f"{path}: {kind} have no such columns, so they were left out: {', '.join(ignored)}")
    if suggested:
        remark(f"{path}: these options may read some of them: {' '.join(suggested)}")
    return outcome


def stream_alongside(files: Iterable[Path]) -> AbstractContextManager[None]:
    """Runs a stream process during a large import, unless one runs already, as under `up`."""
    found = filter(Path.is_file, files)
    size = sum(path.stat().st_size * (_GZIP_RATIO if is_gzipped(path) else 1) for path in found)
    return alongside("stream") if size > LARGE and not Lease(STREAM).is_held() else nullcontext()


def settle(kind: str, report: Callable[[float], None]) -> None:
    """Waits until pages, trends and suggestions reflect an import of this kind."""
    if kind == "follows":
        graph_updates.settle_after_import()
    else:
        bring_to_pages(report)
    if kind == "events":
        endorsements.catch_up()
    if kind in ("events", "hits"):
        TRENDS.run()


def bring_to_pages(report: Callable[[float], None] = lambda share: None) -> None:
    """Waits until every page reflects all that has been imported."""
    stream.settle(report)
    if backlog.settle_after_import():
        turns.settle_after_import()
    HOT.run()
    refresh_barrier.wait_for_refresh()


def _load_articles(
    batch: RowBatch, shift: int | None, notes: Counter[str]
) -> tuple[Outcome, list[tuple[int, str]]]:
    """Publishes a batch, and counts in `notes` the rows that weren't written as they stand."""
    numbered, faults = file_rows.rows_of(batch.rows)
    latest, lines = {row["id"]: row for _, row in numbered}, {row["id"]: n for n, row in numbered}
    superseded = sum(row != latest[row["id"]] for _, row in numbered)
    outcome = Outcome(unchanged=len(numbered) - len(latest) - superseded, superseded=superseded)
    for rows in in_parts(latest.values(), AT_ONCE):
        written, causes = _publish_the_timely(rows, shift, batch.total)
        faults += [(lines[id], f"expires_at {cause}") for id, cause in causes.items()]
        outcome += written
    notes["rows kept from readers, being marked as drafts, scheduled or the like"] += sum(
        row.get("status", "published") != "published" for row in latest.values()
    )
    notes["articles that keep changes made on the desk"] += sum(
        bool(holds.overruled(document)) for document in with_holds(latest)
    )
    return outcome, faults


def _publish_the_timely(
    rows: list[Document], shift: int | None, among: int
) -> tuple[Outcome, dict[str, str]]:
    """Publishes all the rows but those whose times are refused, and returns their causes by id."""
    causes: dict[str, str] = {}
    while True:
        rest = [row for row in rows if row["id"] not in causes]
        try:
            return publishing.published(rest, shift, among=among, writer=Writer.SOURCE)[0], causes
        except NeverShown as refusal:
            causes |= refusal.causes


def _load_readers(rows: pl.DataFrame) -> Outcome:
    latest = rows.unique("id", keep="last", maintain_order=True)
    parts = (part.to_dicts() for part in latest.iter_slices(AT_ONCE))
    return sum(map(profiles.load_profiles, parts), _left_out(rows, latest))


def _load_relevances(rows: pl.DataFrame) -> Outcome:
    """Stores the SQL rule's relevances. Values match in any letter case, and the later row wins."""
    folded = {value: value.casefold() for value in rows["value"].unique()}
    rows = rows.with_columns(pl.col("value").replace(folded))
    latest = rows.unique(relevances.KEY, keep="last", maintain_order=True)
    counts = [relevances.store(part) for part in latest.iter_slices(RELEVANCES_AT_ONCE)]
    added, updated = (sum(count[place] for count in counts) for place in range(2))
    return Outcome(added, updated, len(latest) - added - updated) + _left_out(rows, latest)


def _left_out(rows: pl.DataFrame, latest: pl.DataFrame) -> Outcome:
    """Counts the rows that aren't among the latest. An exact repeat loses nothing by that."""
    different = len(rows) if len(rows) == len(latest) else rows.n_unique()
    return Outcome(unchanged=len(rows) - different, superseded=different - len(latest))
