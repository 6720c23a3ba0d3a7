"""Erases and merges readers in the log.

Both leave a salted hash and a time, so that nothing brings an erased reader's old rows back,
under any id that they have had.
"""

from collections.abc import Callable, Collection
from hashlib import blake2b

from sqlalchemy import Connection, Table, delete, func, insert, select, tuple_, union_all, update

from newsrec.parts import in_parts
from newsrec.storage.log.database import reading, writing
from newsrec.storage.log.tables import erasures, events, exposures, merges, relevances, salt

_LATEST = {table: select(func.max(table.c.time)) for table in (erasures, merges)}


def erase(reader_id: str, time: int) -> None:
    with writing() as connection:
        digest = _digester(connection)(reader_id)
        for erased, until in {**_earlier_ids(connection, digest), digest: time}.items():
            connection.execute(delete(erasures).where(erasures.c.digest == erased))
            connection.execute(insert(erasures).values(digest=erased, time=until))
        connection.execute(delete(merges).where(merges.c.heir == digest))
        for table in (events, exposures, relevances):
            connection.execute(delete(table).where(table.c.reader_id == reader_id))


def merge(source: str, target: str, time: int) -> None:
    """Give one reader's events, exposures and relevances to another."""
    with writing() as connection:
        digest, heir = map(_digester(connection), (source, target))
        connection.execute(update(merges).where(merges.c.heir == digest).values(heir=heir))
        connection.execute(insert(merges).values(digest=digest, heir=heir, time=time))
        own = relevances.alias()
        doubled = select(own.c.kind, own.c.value).where(own.c.reader_id == target)
        beaten = tuple_(relevances.c.kind, relevances.c.value).in_(doubled)
        connection.execute(delete(relevances).where(relevances.c.reader_id == source, beaten))
        for table in (events, exposures, relevances):
            theirs = table.c.reader_id == source
            connection.execute(update(table).where(theirs).values(reader_id=target))


def erased_at(connection: Connection, reader_ids: Collection[str]) -> dict[str, int]:
    """When each of these readers was erased, for those who were."""
    return _times_in(connection, erasures, reader_ids, 0)


def gone_since(reader_ids: Collection[str], time: int) -> list[str]:
    """Those of these readers who have been erased since then, or merged into another."""
    with reading() as connection:
        erased = _times_in(connection, erasures, reader_ids, time)
        return list(erased | _times_in(connection, merges, reader_ids, time))


def site_salt() -> str:
    """Returns the random text that the log was made with, and that every restored copy keeps."""
    with reading() as connection:
        return str(connection.execute(select(salt.c.value)).scalar_one())


def _earlier_ids(connection: Connection, heir: str) -> dict[str, int]:
    """The digests that were merged into this one, each with the time until which it is erased."""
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
    recent = select(table.c.digest, table.c.time).where(table.c.time >= since)
    digest = _digester(connection)
    ids = {digest(reader_id): reader_id for reader_id in reader_ids}
    return {
        ids[row.digest]: row.time
        for part in in_parts(ids)
        for row in connection.execute(recent.where(table.c.digest.in_(part)))
    }


def _digester(connection: Connection) -> Callable[[str], str]:
    key = connection.execute(select(salt.c.value)).scalar_one().encode()
    return lambda reader_id: blake2b(reader_id.encode(), key=key, digest_size=16).hexdigest()
