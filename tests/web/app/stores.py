"""Looks through every store, whatever its tables and keys are called."""

from django.db import connection
from sqlalchemy import MetaData

from newsrec.storage import mongo, redis
from newsrec.storage.log.database import reading

_READ_REDIS = {
    b"string": lambda client, key: client.get(key),
    b"hash": lambda client, key: client.hgetall(key),
    b"list": lambda client, key: client.lrange(key, 0, -1),
    b"set": lambda client, key: client.smembers(key),
    b"zset": lambda client, key: client.zrange(key, 0, -1),
    b"stream": lambda client, key: client.xrange(key),
}


def stores_with(text):
    contents = {"redis": _redis(), "mongodb": _mongodb(), "log": _log(), "django": _django()}
    return {name for name, content in contents.items() if text in repr(content)}


def _redis():
    client = redis.client()
    return {key: _READ_REDIS[client.type(key)](client, key) for key in client.scan_iter()}


def _mongodb():
    database = mongo.database()
    return [list(database[name].find()) for name in database.list_collection_names()]


def _log():
    with reading() as log:
        schema = MetaData()
        schema.reflect(log)
        return [[*map(tuple, log.execute(table.select()))] for table in schema.sorted_tables]


def _django():
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        return [cursor.execute(f'SELECT * FROM "{table}"').fetchall() for table in tables]
