"""Imports a file, and brings what it held to the pages."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import polars as pl

from newsrec.actions import articles, events, readers, relevances
from newsrec.actions.outcome import Outcome
from newsrec.ingest.columns import ARTICLES, EVENTS, FOLLOWS, READERS, RELEVANCES
from newsrec.ingest.read import Rejection, read_table
from newsrec.jobs import graph, related
from newsrec.jobs.hot import HOT
from newsrec.jobs.trends import TRENDS
from newsrec.live import fold
from newsrec.runtime.child import alongside
from newsrec.social import endorsements
from newsrec.social import files as follows
from newsrec.storage import roll_call
from newsrec.storage.lease import Lease

TABLES = {table.name: table for table in (ARTICLES, EVENTS, READERS, FOLLOWS, RELEVANCES)}
AT_ONCE = 2000
LARGE = 3_000_000  # bytes of events, for which a second process pays for its start


def load_file(
    kind: str,
    path: Path,
    timezone: str,
    encoding: str,
    shift: int | None,
    report: Callable[[float], None],
    remark: Callable[[str], None],
) -> Outcome:
    outcome = Outcome()
    ignored: tuple[str, ...] = ()
    for batch in read_table(path, TABLES[kind], timezone=timezone, encoding=encoding):
        if kind == "follows":
            stored, faults = follows.load(batch.rows, shift)
        else:
            stored, faults = _load(kind, batch.rows.drop("line"), shift), []
        rejected = [*batch.rejected, *(Rejection(str(path), *fault) for fault in faults)]
        for rejection in sorted(rejected, key=lambda each: each.line):
            remark(str(rejection))
        outcome += stored + Outcome(rejected=len(rejected))
        ignored = batch.ignored
        report(batch.progress)
    if ignored:
        remark(f"{path}: {kind} have no such columns, so they were left out: {', '.join(ignored)}")
    return outcome


def folded_meanwhile(files: Iterable[Path]) -> AbstractContextManager[None]:
    """Folding takes longer than storing, and needn't wait for it. Under `up`, it never does."""
    size = sum(path.stat().st_size for path in files if path.is_file())
    return alongside("stream") if size > LARGE and not Lease("fold").is_held() else nullcontext()


def settle(kind: str, report: Callable[[float], None]) -> None:
    """Return once pages, trends and suggestions reflect an import of this kind."""
    if kind == "follows":
        graph.settle_after_import()
    else:
        bring_to_pages(report)
    if kind == "events":
        endorsements.catch_up()
    if kind in ("events", "hits"):
        TRENDS.run()


def bring_to_pages(report: Callable[[float], None] = lambda share: None) -> None:
    """Return once every page reflects all that has been imported."""
    fold.settle(report)
    related.settle_after_import()
    HOT.run()
    roll_call.call_and_wait()


def _load(kind: str, rows: pl.DataFrame, shift: int | None) -> Outcome:
    if kind == "events":
        return events.load(rows, shift)
    if kind == "relevances":
        return relevances.load(rows)
    latest = rows.unique("id", keep="last", maintain_order=True)
    superseded = Outcome(unchanged=len(rows) - len(latest))
    parts = (part.to_dicts() for part in latest.iter_slices(AT_ONCE))
    if kind == "articles":
        return sum((articles.publish(part, shift) for part in parts), superseded)
    return sum(map(readers.load_profiles, parts), superseded)
