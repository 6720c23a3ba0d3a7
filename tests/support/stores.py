"""Looks through every store and the home, whatever their tables, keys and files are called."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from base64 import urlsafe_b64decode
from collections import defaultdict
from contextlib import suppress

from django.db import connection
from redis import Redis
from sqlalchemy import MetaData

from newsrec.base.config import config
from newsrec.storage import mongo, redis
from newsrec.storage.log.database import reading

_READ_REDIS = {
    b"string": lambda client, key: client.get(key),
    b"hash": lambda client, key: client.hgetall(key),
    b"list": lambda client, key: client.lrange(key, 0, -1),
    b"set": lambda client, key: client.smembers(key),
    b"zset": lambda client, key: client.zrange(key, 0, -1),
    b"stream": lambda client, key: client.xrange(key),
    b"none": lambda client, key: None,  # it has just expired
}
_BY_FIRST_BYTE = {
    b"x": zlib.decompress,
    b"\x1f": gzip.decompress,
    b"B": bz2.decompress,
    b"\xfd": lzma.decompress,
}
# The stores' own files, which keep deleted rows until they are rewritten.
_STORES_FILES = re.compile(r"(redis|mongodb)/|[^/]*\.sqlite3")


def stores_with(text):
    """Returns the names of the stores that have the text in the clear."""
    return {place.partition(":")[0] for place, content in _stores() if text in repr(content)}


def places_with(text):
    """Returns each table, collection, key and file that has the text, even packed or encoded."""
    spellings = [text.encode(codec) for codec in ("utf-8", "utf-16-le", "utf-32-le")]
    return {
        place
        for place, content in (*_stores(), *_home())
        if any(each in data for data in _unpacked([place, content]) for each in spellings)
    }


def _stores():
    return (*_redis(), *_mongodb(), *_log(), *_django())


def _redis():
    yield from _keys_of(redis.client())
    if config().broker_url:
        with Redis.from_url(config().broker_url) as broker:
            yield from _keys_of(broker)


def _keys_of(client):
    for key in client.scan_iter():
        content = _READ_REDIS[client.type(key)](client, key)
        yield f"redis:{key.decode(errors='replace')}", (key, content)


def _mongodb():
    database = mongo.database()
    for name in database.list_collection_names():
        documents, files = list(database[name].find()), defaultdict(bytes)
        if name.endswith(".chunks"):  # GridFS cuts a file anywhere
            for chunk in sorted(documents, key=lambda chunk: chunk["n"]):
                files[chunk["files_id"]] += chunk["data"]
        yield f"mongodb:{name}", files or documents


def _log():
    with reading() as log:
        schema = MetaData()
        schema.reflect(log)
        for table in schema.sorted_tables:
            yield f"log:{table.name}", [*map(tuple, log.execute(table.select()))]


def _django():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            yield f"django:{table}", cursor.execute(f'SELECT * FROM "{table}"').fetchall()


def _home():
    for path in config().home.rglob("*"):
        name = path.relative_to(config().home).as_posix()
        if path.is_file() and not _STORES_FILES.match(name):
            yield f"home:{name}", path.read_bytes()


def _unpacked(value):
    """Yields the bytes of each part of a value, and of whatever is packed in those."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple | set):
        for part in value:
            yield from _unpacked(part)
    elif isinstance(value, bytes | memoryview):
        yield bytes(value)
        for content in _contents(bytes(value)):
            yield from _unpacked(content)
    elif not isinstance(value, int | float | None):
        yield from _unpacked(str(value).encode())


def _contents(data):
    if data.startswith(b"PK\3\4"):  # as NumPy's archives are
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from map(archive.read, archive.namelist())
    if decompress := _BY_FIRST_BYTE.get(data[:1]):
        with suppress(zlib.error, lzma.LZMAError, OSError, ValueError, EOFError):
            yield decompress(data)
    for run in re.findall(rb"[\w+/-]{24,}", data):  # as in Celery's messages and Django's sessions
        with suppress(ValueError):
            yield urlsafe_b64decode(run + b"==")
