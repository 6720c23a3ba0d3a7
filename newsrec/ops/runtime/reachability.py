"""Checks that the stores that URLs name can be used. A driver is imported only if it is needed."""

import re

from django.core.exceptions import ImproperlyConfigured
from django.db import Error, connection

from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.ops.runtime.programs import MONGODB, REDIS, Program, version_in
from newsrec.storage.failures import cause_of

_TIMEOUT_SECONDS = 3


def check_configured_stores(config: Config, only: str | None = None) -> None:
    """Raises UserError if a store's URL doesn't work. `only` names one setting to check alone."""
    if config.redis_url and only in (None, "redis_url"):
        _check_redis("NEWSREC_REDIS_URL", config.redis_url, for_queues=not config.broker_url)
    if config.broker_url and only in (None, "broker_url"):
        _check_redis("NEWSREC_BROKER_URL", config.broker_url, for_queues=True)
    if config.mongo_url and only in (None, "mongo_url"):
        _check_mongodb(config.mongo_url)
    if config.database_url and only in (None, "database_url"):
        _check_database(config.database_url)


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
        f"Can't reach {store} at {without_secrets}: {cause_of(error)}. "
        f"Start it, correct {variable}, or unset that to use the embedded one."
    )
