"""Imports a file, and brings what it held to the pages."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import polars as pl

from newsrec.actions import articles, events, readers, relevances
from newsrec.actions.outcome import Outcome
from newsrec.ingest.columns import ARTICLES, EVENTS, READERS, RELEVANCES
from newsrec.ingest.read import read_table
from newsrec.jobs import related
from newsrec.jobs.hot import HOT
from newsrec.live import fold
from newsrec.runtime.child import alongside
from newsrec.storage import roll_call
from newsrec.storage.lease import Lease

TABLES = {table.name: table for table in (ARTICLES, EVENTS, READERS, RELEVANCES)}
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
        for rejection in batch.rejected:
            remark(str(rejection))
        outcome += Outcome(rejected=len(batch.rejected))
        outcome += _load(kind, batch.rows.drop("line"), shift)
        ignored = batch.ignored
        report(batch.progress)
    if ignored:
        remark(f"{path}: {kind} have no such columns, so they were left out: {', '.join(ignored)}")
    return outcome


def folded_meanwhile(files: Iterable[Path]) -> AbstractContextManager[None]:
    """Folding takes longer than storing, and needn't wait for it. Under `up`, it never does."""
    size = sum(path.stat().st_size for path in files if path.is_file())
    return alongside("stream") if size > LARGE and not Lease("fold").is_held() else nullcontext()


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
