"""Checks of each store: that it answers, is fit for use, and has this version's tables."""

from collections.abc import Callable, Iterator
from datetime import UTC
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from redis import Redis, RedisCluster

from newsrec.base import clock
from newsrec.base.config import Config
from newsrec.ops.doctor.findings import Finding, fault, ok, warning
from newsrec.ops.runtime.reachability import check_configured_stores
from newsrec.storage import articles, mongo, redis, sql
from newsrec.storage.log import database
from newsrec_core.time import SECOND

MOST_SKEW = 5 * SECOND
NEARLY_FULL = 0.9
EMPTY = "It is empty. The first command sets it up."

_MIGRATE = (
    "Make a backup with the old version if you can. Then restart `newsrec up`, which migrates."
)
_UPGRADE = "Upgrade newsrec on this machine."


def reach(config: Config, setting: str) -> list[Finding]:
    """Pings the store and no more, so that a busy machine isn't taken for a store that hangs."""
    if setting == "database_url" and _lacks_its_file():
        return []
    if getattr(config, setting):
        check_configured_stores(config, only=setting)
    elif setting == "redis_url":
        redis.client().ping()
    elif setting == "mongo_url":
        articles.server_time()
    return []


def of_redis(config: Config) -> Iterator[Finding]:
    client = redis.client()
    servers = [client]
    if isinstance(client, RedisCluster):
        servers = [client.get_redis_connection(node) for node in client.get_primaries()]  # type: ignore[no-untyped-call]
    for server in servers:
        yield from _of_a_redis("redis", server)


def of_the_broker(config: Config) -> Iterator[Finding]:
    with Redis.from_url(config.broker_url) as server:
        yield from _of_a_redis("broker", server)


def of_mongodb(config: Config) -> Iterator[Finding]:
    version = mongo.database().client.server_info()["version"]
    yield from _skew("mongodb", lambda: articles.server_time().replace(tzinfo=UTC).timestamp())
    stored = mongo.database()["meta"].find_one({"_id": "format"})
    if stored and stored["version"] > mongo.FORMAT:
        yield fault("mongodb", "A later version of newsrec wrote its data.", _UPGRADE)
    elif stored and stored["version"] < mongo.FORMAT:
        yield fault("mongodb", "Its migrations are pending.", _MIGRATE)
    else:
        yield ok("mongodb", f"MongoDB {version} answers." if stored else EMPTY)


def of_sql(config: Config) -> Iterator[Finding]:
    if _lacks_its_file():
        yield ok("sql", EMPTY)
        return
    if connection.vendor == "postgresql":
        yield from _skew("sql", lambda: sql.rows("SELECT clock_timestamp()")[0][0].timestamp())
        if sql.rows("SHOW transaction_read_only") == [("on",)]:
            fix = "Point NEWSREC_DATABASE_URL at the primary."
            yield fault("sql", "The database is read-only.", fix)
    executor = MigrationExecutor(connection)
    known, applied = executor.loader.graph, executor.loader.applied_migrations
    revision, revisions = database.stored_revision(), database.revisions()
    if not applied and not revision:
        yield ok("sql", EMPTY)
    elif revision not in (None, *revisions) or any(
        each[0] == "newsrec" and each not in known for each in applied
    ):
        yield fault("sql", "A later version of newsrec wrote its tables.", _UPGRADE)
    elif revision != revisions[-1] or executor.migration_plan(known.leaf_nodes()):
        yield fault("sql", "Its migrations are pending.", _MIGRATE)
    else:
        yield ok("sql", f"{connection.display_name} answers, and its tables are up to date.")


def _of_a_redis(check: str, server: Any) -> Iterator[Finding]:
    info = server.info()  # a hosted Redis may refuse CONFIG
    used, most = info["used_memory"], info.get("maxmemory", 0)
    yield ok(check, f"Redis {info['redis_version']} answers, and holds {used / 10**6:,.0f} MB.")
    yield from _skew(check, lambda: server.time()[0])
    if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
        message = f"Its eviction policy is {policy}: when full, it may drop queues and lists."
        fix = "Set `maxmemory-policy noeviction` in its configuration."
        yield (fault if most else warning)(check, message, fix)
    if most and used > NEARLY_FULL * most:
        message = f"It has used {used / most:.0%} of its memory."
        yield fault(check, message, "Raise its `maxmemory`, or add servers to its cluster.")
    if info.get("role") == "slave":
        yield fault(check, "It is a replica, and takes no writes.", "Give the primary's URL.")
    if "err" in (info.get("aof_last_write_status"), info.get("rdb_last_bgsave_status")):
        fix = "Free some space on its disk. Its own log says more."
        yield fault(check, "It can't write to its disk, and so may refuse writes.", fix)


def _skew(check: str, server_seconds: Callable[[], float]) -> Iterator[Finding]:
    before, theirs, after = clock.now(), server_seconds() * SECOND, clock.now()
    if (skew := max(before - theirs, theirs - after)) > MOST_SKEW:
        message = f"Its clock and this machine's differ by {skew / SECOND:,.0f} seconds."
        yield fault(check, message, "Keep both in time, as with `timedatectl set-ntp true`.")


def _lacks_its_file() -> bool:
    """Returns whether SQLite's file is missing, without connecting, which would create it."""
    return connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
