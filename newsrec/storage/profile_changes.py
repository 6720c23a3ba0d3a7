"""Records whose state in Redis was changed by something other than an event or a page."""

from collections.abc import Callable, Sequence

from newsrec.base import clock
from newsrec.models import ProfileChange
from newsrec.storage import reader_cache, reader_states, sql
from newsrec.storage.reader_states import State


def update_states(reader_ids: Sequence[str], change: Callable[[State], State]) -> None:
    """Changes these readers' states, and records that for recovery after a failover."""
    _note(reader_ids, clock.now())
    reader_cache.forget(reader_ids)
    while reader_ids:
        reader_ids = reader_states.save([change(state) for state in reader_states.load(reader_ids)])


def _note(reader_ids: Sequence[str], time: int) -> None:
    statement = """
        INSERT INTO newsrec_profilechange (reader_id, time) VALUES (%s, %s)
        ON CONFLICT (reader_id) DO UPDATE SET time = excluded.time"""
    with sql.transacting():
        # In one order, so that two writers don't wait for each other's rows.
        sql.run_each(statement, [(reader_id, time) for reader_id in sorted(reader_ids)])


def readers_since(time: int, most: int) -> list[str]:
    """Returns the readers who changed since then, the latest first."""
    changed = ProfileChange.objects.filter(time__gte=time).order_by("-time")
    return list(changed.values_list("reader_id", flat=True)[:most])
