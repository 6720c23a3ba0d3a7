"""Checks the stores that URLs name, and puts a store's failure into words.

The drivers are imported only when needed, since each adds to every command's start.
"""

import re

from newsrec.config import Config
from newsrec.errors import StoreDown, UserError
from newsrec.runtime.programs import MONGODB, REDIS, Program, version_in

_TIMEOUT_SECONDS = 3


def check_configured_stores(config: Config) -> None:
    if config.redis_url:
        _check_redis("NEWSREC_REDIS_URL", config.redis_url)
    if config.broker_url:
        _check_redis("NEWSREC_BROKER_URL", config.broker_url)
    if config.mongo_url:
        _check_mongodb(config.mongo_url)
    if config.database_url:
        _check_database(config.database_url)


def store_failure(error: Exception) -> UserError | None:
    """The message for an error that means a store is out of reach, or None for any other."""
    import django.db
    import pymongo.errors
    import redis
    import sqlalchemy.exc

    match error:
        case StoreDown():
            store = error.store
        case redis.ConnectionError() | redis.TimeoutError():
            store = "Redis"
        case pymongo.errors.ConnectionFailure():
            store = "MongoDB"
        case django.db.OperationalError() | sqlalchemy.exc.OperationalError():
            store = "The SQL database"
        case _:
            return None
    return UserError(f"{store} failed: {_cause(error)}. Check that it is in order, and try again.")


def _check_redis(variable: str, url: str) -> None:
    import redis

    try:
        with redis.Redis.from_url(
            url, socket_connect_timeout=_TIMEOUT_SECONDS, socket_timeout=_TIMEOUT_SECONDS
        ) as client:
            version = str(client.info("server")["redis_version"])
    except (redis.RedisError, ValueError, TypeError) as error:
        raise _unreachable("Redis", variable, url, error) from error
    _check_version(REDIS, variable, version)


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
