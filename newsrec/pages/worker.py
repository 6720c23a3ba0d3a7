"""What a web process holds in memory, and the threads that refresh it off the request's path."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from django.db import close_old_connections
from redis import RedisError

from newsrec.base.config import config
from newsrec.base.home import Home
from newsrec.base.locks import after_the_first
from newsrec.pages import redis_recovery
from newsrec.pages.key_cache import KeyCache
from newsrec.pages.site_cache import SiteCache
from newsrec.pages.warm_up import warm_up_engine
from newsrec.storage import patience, refresh_barrier
from newsrec.storage.lease import Lease
from newsrec.storage.log import database

PATIENCE_SECONDS = 30

site_cache = SiteCache()
key_cache = KeyCache()
ready = threading.Event()

logger = logging.getLogger(__name__)


class _Refresher(threading.Thread):
    def __init__(self, store: str, refresh: Callable[[], None], pause: float) -> None:
        super().__init__(name=store, daemon=True)
        self._refresh, self._pause = refresh, pause
        self.rounds, self.failing = 0, False

    def run(self) -> None:
        while True:
            try:
                self._refresh()
                self.rounds += 1
                self.failing = False
            except Exception:
                if not self.failing:
                    logger.exception("Can't refresh from %s; serving what is in memory", self.name)
                self.failing = True
                close_old_connections()
            time.sleep(self._pause)


def start() -> None:
    """Return once this process can serve, so that until then requests go to the others.

    If SQL or MongoDB is down it returns all the same, and /readyz says that it isn't ready.
    """
    patience.current = patience.OF_A_WEB_PROCESS
    database.cache_megabytes = 2  # it has many connections, and they would fill theirs by degrees
    warm_up()
    threading.Thread(target=_run, daemon=True).start()
    ready.wait(PATIENCE_SECONDS)


def warm_up() -> None:
    """One process compiles the engine's kernels, and the others load them from Numba's cache."""
    home = Home(config().home)
    home.create()
    with after_the_first(home.lock("compile")):
        try:
            warm_up_engine()
        except Exception:
            logger.exception("The rehearsal failed; pages whose ranking fails will fall back")


def _run() -> None:
    mongodb = _Refresher("MongoDB", site_cache.refresh_from_mongodb, pause=0.25)
    sql = _Refresher("SQL", _refresh_from_sql, pause=0.25)
    needing_redis = [
        _Refresher("Redis", site_cache.refresh_from_redis, pause=0.2),
        # Once, and before it is ready: after a crash, the dead fold's lease holds the next one up.
        _Refresher("the log", cache(redis_recovery.invalidate_latest_readers), pause=0.25),
    ]
    refreshers = [mongodb, sql, *needing_redis]
    for refresher in refreshers:
        refresher.start()
    threading.Thread(target=_attend, args=(refreshers,), daemon=True).start()
    while not ready.wait(0.25):
        if mongodb.rounds and sql.rounds and any(each.failing for each in needing_redis):
            ready.set()  # pages can do without Redis, or a part of it


def _attend(refreshers: list[_Refresher]) -> None:
    name = f"web:{secrets.token_hex(6)}"
    while True:
        with suppress(RedisError), Lease(name).taken(wait=True):
            _answer_roll_calls(name, refreshers)
        if all(each.rounds for each in refreshers):  # Redis may be read but not written
            ready.set()
        time.sleep(1)


def _refresh_from_sql() -> None:
    key_cache.refresh()
    site_cache.refresh_from_sql()


def _answer_roll_calls(name: str, refreshers: list[_Refresher]) -> None:
    while True:
        call = refresh_barrier.latest()
        # The round in progress may have begun before the call, so the next must finish too.
        goals = [refresher.rounds + 2 for refresher in refreshers]
        while any(each.rounds < goal for each, goal in zip(refreshers, goals, strict=True)):
            time.sleep(0.05)
        refresh_barrier.acknowledge(name, call)
        ready.set()
