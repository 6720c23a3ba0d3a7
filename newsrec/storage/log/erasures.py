"""Erases and merges readers in the log.

Both leave a salted hash and a time, so that nothing brings an erased reader's old rows back,
under any id that they have had.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from hashlib import blake2b

from sqlalchemy import (
    Connection,
    Table,
    bindparam,
    delete,
    func,
    insert,
    select,
    tuple_,
    union_all,
    update,
)

from newsrec.storage.log.database import insert_new, reading, rows_among, value_of, writing
from newsrec.storage.log.id_lists import is_among
from newsrec.storage.log.tables import erasures, events, merges, metadata, relevances, salt
from newsrec_core.time import DAY

_ABOUT_READERS = [table for table in metadata.tables.values() if "reader_id" in table.c]
_LATEST = {table: select(func.max(table.c.time)) for table in (erasures, merges)}
_LATEST_OF_BOTH = select(*(latest.scalar_subquery() for latest in _LATEST.values()))
_SALT = select(salt.c.value)
_SINCE = {
    table: select(*table.c["digest", "time"]).where(
        is_among(table.c.digest, "digests"), table.c.time >= bindparam("since")
    )
    for table in _LATEST
}
_GONE_AT = union_all(*(select(t.c.time).where(t.c.digest == bindparam("digest")) for t in _LATEST))
_EVENT = "\0"  # starts an event's id before it is hashed, as no reader's id can hold it


def erase(reader_id: str, time: int) -> list[str]:
    """Erases a reader, and returns the hashes of those events that are remembered one by one."""
    with writing() as connection:
        digest = _digester(connection)(reader_id)
        by_id = dict.fromkeys(_events_to_remember(connection, reader_id, time), time)
        for erased, until in {**_earlier_ids(connection, digest), **by_id, digest: time}.items():
            connection.execute(delete(erasures).where(erasures.c.digest == erased))
            connection.execute(insert(erasures).values(digest=erased, time=until))
        connection.execute(delete(merges).where(merges.c.heir == digest))
        for table in _ABOUT_READERS:
            connection.execute(delete(table).where(table.c.reader_id == reader_id))
    return list(by_id)


def merge(source: str, target: str, time: int) -> None:
    """Gives one reader's rows to another."""
    with writing() as connection:
        digest, heir = map(_digester(connection), (source, target))
        connection.execute(update(merges).where(merges.c.heir == digest).values(heir=heir))
        connection.execute(insert(merges).values(digest=digest, heir=heir, time=time))
        own = relevances.alias()
        doubled = select(own.c.kind, own.c.value).where(own.c.reader_id == target)
        beaten = tuple_(relevances.c.kind, relevances.c.value).in_(doubled)
        connection.execute(delete(relevances).where(relevances.c.reader_id == source, beaten))
        for table in _ABOUT_READERS:
            theirs = table.c.reader_id == source
            connection.execute(update(table).where(theirs).values(reader_id=target))


def erased_at(connection: Connection, reader_ids: Collection[str]) -> dict[str, int]:
    """Returns when each of these readers was erased, for those who were."""
    return _times_in(connection, erasures, reader_ids, 0)


def erased_events(connection: Connection, event_ids: Collection[str]) -> set[str]:
    """Returns the ids of those events that were erased, though their time wouldn't say so."""
    names = {_EVENT + id: id for id in event_ids}
    return {names[name] for name in _times_in(connection, erasures, names, 0)}


def was_merged(connection: Connection, reader_id: str, *, into: str) -> bool:
    """Returns whether the other reader now has this one's history."""
    digest, heir = map(_digester(connection), (reader_id, into))
    found = select(merges.c.time).where(merges.c.digest == digest, merges.c.heir == heir)
    return connection.scalar(found.limit(1)) is not None


def is_heir(reader_id: str, *, of: str) -> bool:
    with reading() as connection:
        return was_merged(connection, of, into=reader_id)


def gone_at(reader_id: str) -> int:
    """Returns when the reader was last erased or merged into another, or 0 if never."""
    with reading() as connection:
        digest = _digester(connection)(reader_id)
        return max(connection.scalars(_GONE_AT, {"digest": digest}), default=0)


def gone_times(reader_ids: Collection[str]) -> dict[str, int]:
    """Returns `gone_at` for those of these readers who have ever been erased or merged."""
    return {reader_id: gone_at(reader_id) for reader_id in gone_since(reader_ids, 0)}


def any_since(time: int) -> bool:
    """Returns whether any reader has been erased since then."""
    return int(value_of(_LATEST[erasures]) or 0) >= time


def gone_since(reader_ids: Collection[str], time: int) -> list[str]:
    """Returns those of these readers who have been erased or merged into another since then."""
    with reading() as connection:
        if all(last is None or last < time for last in connection.execute(_LATEST_OF_BOTH).one()):
            return []
        erased = _times_in(connection, erasures, reader_ids, time)
        return list(erased | _times_in(connection, merges, reader_ids, time))


def keep_erased(times: Mapping[str, int]) -> None:
    """Notes that the readers or events with these hashes are erased until at least these times."""
    with writing() as connection:
        for digest, time in times.items():
            known = erasures.c.digest == digest
            connection.execute(delete(erasures).where(known, erasures.c.time < time))
            insert_new(connection, erasures, ("digest", "time"), [(digest, time)])


def merged_into(reader_ids: Collection[str]) -> dict[str, dict[str, int]]:
    """Returns, for each reader, the hashes of the ids that were merged into theirs, and when."""
    earlier: dict[str, dict[str, int]] = {reader_id: {} for reader_id in reader_ids}
    ids = dict(zip(map(hasher(), earlier), earlier, strict=True))
    for row in rows_among(select(merges).order_by(merges.c.time), merges.c.heir, ids):
        earlier[ids[row.heir]][row.digest] = row.time
    return earlier


def heirs_since(time: int) -> set[str]:
    """Returns the hashes of the readers whom another has been merged into since then."""
    with reading() as connection:
        return set(connection.scalars(select(merges.c.heir).where(merges.c.time >= time)))


def reader_ids() -> Iterator[str]:
    """Yields the id of every reader who has a row in the log, some of them more than once."""
    with reading() as connection:
        for table in _ABOUT_READERS:
            yield from connection.scalars(select(table.c.reader_id).distinct())


def hasher() -> Callable[[str], str]:
    """Returns the function that gives an id, or any other text, its salted hash."""
    with reading() as connection:
        return _digester(connection)


def site_salt() -> str:
    """Returns the random text that the log was made with, and that every restored copy keeps."""
    with reading() as connection:
        return str(connection.execute(_SALT).scalar_one())


def _events_to_remember(connection: Connection, reader_id: str, now: int) -> list[str]:
    """Returns the digests of the reader's events that would seem new if they were sent again.

    Those are the ones dated ahead, and a server's of the last day that came with no time.
    """
    time, arrival = events.c["time", "received_at"]
    undated = (time == arrival) & events.c.network.is_(None) & (arrival > now - DAY)
    ids = select(events.c.id).where(events.c.reader_id == reader_id, (time > arrival) | undated)
    digest = _digester(connection)
    return [digest(_EVENT + id) for id in connection.scalars(ids)]


def _earlier_ids(connection: Connection, heir: str) -> dict[str, int]:
    """Returns the digests merged into this one, each with the time until which it is erased."""
    merged = select(merges.c.digest, merges.c.time).where(merges.c.heir == heir)
    also_erased = erasures.c.digest.in_(merged.with_only_columns(merges.c.digest))
    times = union_all(merged, select(erasures).where(also_erased)).subquery()
    latest = select(times.c.digest, func.max(times.c.time)).group_by(times.c.digest)
    return dict(connection.execute(latest).all())


def _times_in(
    connection: Connection, table: Table, reader_ids: Collection[str], since: int
) -> dict[str, int]:
    if (latest := connection.scalar(_LATEST[table])) is None or latest < since:
        return {}
    digest = _digester(connection)
    ids = {digest(reader_id): reader_id for reader_id in reader_ids}
    found = connection.execute(_SINCE[table], {"digests": list(ids), "since": since})
    return {ids[row.digest]: row.time for row in found}


def _digester(connection: Connection) -> Callable[[str], str]:
    key = connection.execute(_SALT).scalar_one().encode()
    return lambda reader_id: blake2b(reader_id.encode(), key=key, digest_size=16).hexdigest()
