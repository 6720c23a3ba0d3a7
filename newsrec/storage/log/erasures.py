"""Erasure leaves a salted hash and a time, so that nothing brings a reader's old rows back."""

from collections.abc import Callable, Iterable
from hashlib import blake2b

from sqlalchemy import Connection, delete, insert, select

from newsrec.storage.log.database import in_parts, reading, writing
from newsrec.storage.log.tables import erasures, events, exposures, salt


def erase(reader_id: str, time: int) -> None:
    with writing() as connection:
        digest = _digester(connection)(reader_id)
        connection.execute(delete(erasures).where(erasures.c.digest == digest))
        connection.execute(insert(erasures).values(digest=digest, time=time))
        for table in (events, exposures):
            connection.execute(delete(table).where(table.c.reader_id == reader_id))


def erased_at(connection: Connection, reader_ids: Iterable[str], since: int = 0) -> dict[str, int]:
    """When each of these readers was erased, for those who were."""
    recent = select(erasures).where(erasures.c.time >= since)
    if not connection.execute(recent.limit(1)).first():
        return {}
    digest = _digester(connection)
    ids = {digest(reader_id): reader_id for reader_id in reader_ids}
    return {
        ids[row.digest]: row.time
        for part in in_parts(ids)
        for row in connection.execute(recent.where(erasures.c.digest.in_(part)))
    }


def erased_since(reader_ids: Iterable[str], time: int) -> list[str]:
    with reading() as connection:
        return list(erased_at(connection, reader_ids, time))


def _digester(connection: Connection) -> Callable[[str], str]:
    key = connection.execute(select(salt.c.value)).scalar_one().encode()
    return lambda reader_id: blake2b(reader_id.encode(), key=key, digest_size=16).hexdigest()
