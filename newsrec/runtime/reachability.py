"""Checks the stores that URLs name, and puts a store's failure into words.

The drivers are imported only when needed, since each adds to every command's start.
"""

import re
import sqlite3

from newsrec.config import Config
from newsrec.errors import StoreDown, UserError
from newsrec.runtime.programs import MONGODB, REDIS, Program, version_in

_TIMEOUT_SECONDS = 3
# Replies of a server that is up but can't serve: it is full, or no longer the primary.
_REDIS_REFUSALS = {"OOM", "MISCONF", "READONLY", "NOREPLICAS", "BUSY", "TRYAGAIN", "EXECABORT"}
# CursorNotFound, QueryPlanKilled, ExceededTimeLimit, Interrupted and OutOfDiskSpace
_MONGODB_REFUSALS = {43, 175, 262, 11601, 14031}
# read_only_sql_transaction and idle_in_transaction_session_timeout
_POSTGRESQL_REFUSALS = {"25006", "25P03"}


def check_configured_stores(config: Config, only: str | None = None) -> None:
    """`only` names one URL's setting, such as `redis_url`."""
    if config.redis_url and only in (None, "redis_url"):
        _check_redis("NEWSREC_REDIS_URL", config.redis_url, for_queues=not config.broker_url)
    if config.broker_url and only in (None, "broker_url"):
        _check_redis("NEWSREC_BROKER_URL", config.broker_url, for_queues=True)
    if config.mongo_url and only in (None, "mongo_url"):
        _check_mongodb(config.mongo_url)
    if config.database_url and only in (None, "database_url"):
        _check_database(config.database_url)


def store_failure(error: Exception) -> UserError | None:
    """The message for an error that means a store is out of order, or None for any other."""
    if not (store := _failed_store(error)):
        return None
    return UserError(f"{store} failed: {_cause(error)}. Check that it is in order, and try again.")


def _failed_store(error: Exception) -> str | None:
    import kombu.exceptions
    import pymongo.errors as mongodb
    import redis.exceptions
    from django import db
    from sqlalchemy import exc as log

    match error:
        case StoreDown():
            return error.store
        case redis.ConnectionError() | redis.TimeoutError() | redis.exceptions.ClusterError():
            return "Redis"
        case redis.ResponseError() if error.status_code in _REDIS_REFUSALS:
            return "Redis"
        case kombu.exceptions.OperationalError():
            return "The Redis with Celery's queues"
        case mongodb.ConnectionFailure() | mongodb.WriteConcernError():
            return "MongoDB"
        case mongodb.BulkWriteError():
            codes = {each["code"] for each in error.details["writeErrors"]}
            return "MongoDB" if codes <= _MONGODB_REFUSALS else None
        case mongodb.OperationFailure() if error.code in _MONGODB_REFUSALS:
            return "MongoDB"
        case db.OperationalError() | log.OperationalError() | sqlite3.OperationalError():
            return "The SQL database"
        case db.InterfaceError() | log.InterfaceError() | log.TimeoutError():
            return "The SQL database"
        case _ if getattr(error.__cause__, "sqlstate", None) in _POSTGRESQL_REFUSALS:
            return "The SQL database"
    return None


def _check_redis(variable: str, url: str, *, for_queues: bool) -> None:
    import redis

    try:
        with redis.Redis.from_url(
            url, socket_connect_timeout=_TIMEOUT_SECONDS, socket_timeout=_TIMEOUT_SECONDS
        ) as client:
            version = str(client.info("server")["redis_version"])
            is_cluster = client.info("cluster").get("cluster_enabled")
    except (redis.RedisError, ValueError, TypeError) as error:
        raise _unreachable("Redis", variable, url, error) from error
    _check_version(REDIS, variable, version)
    if is_cluster and for_queues:
        raise UserError(
            f"{variable} names a Redis Cluster, which can't hold Celery's queues. "
            "Set NEWSREC_BROKER_URL to a Redis that is no cluster."
        )


def _check_mongodb(url: str) -> None:
    import pymongo

    try:
        client: pymongo.MongoClient[dict[str, object]]
        with pymongo.MongoClient(url, timeoutMS=_TIMEOUT_SECONDS * 1000) as client:
            version = client.server_info()["version"]
            # Anyone may ask for the version, but this needs the rights that the site needs.
            client.get_default_database("newsrec").list_collection_names()
    except (pymongo.errors.PyMongoError, ValueError) as error:
        raise _unreachable("MongoDB", MONGODB.url_variable, url, error) from error
    _check_version(MONGODB, MONGODB.url_variable, version)


def _check_database(url: str) -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error, connection

    try:
        connection.ensure_connection()
    except (Error, ImproperlyConfigured) as error:
        raise _unreachable("the database", "NEWSREC_DATABASE_URL", url, error) from error


def _check_version(program: Program, variable: str, version: str) -> None:
    if version_in(version) < program.oldest:
        oldest = ".".join(map(str, program.oldest))
        raise UserError(
            f"{variable} names {program.title} {version}, and {oldest} or later is needed. "
            f"Upgrade it, or unset {variable} to use the embedded one."
        )


def _unreachable(store: str, variable: str, url: str, error: Exception) -> UserError:
    without_secrets = re.sub(r"://.*@", "://", url).partition("?")[0]
    return UserError(
        f"Can't reach {store} at {without_secrets}: {_cause(error)}. "
        f"Start it, correct {variable}, or unset that to use the embedded one."
    )


def _cause(error: Exception) -> str:
    """The driver's first line, without pymongo's account of its timeouts and topology."""
    return re.split(r"\n| \(configured timeouts|, Timeout: ", str(error).strip())[0].rstrip(".")
