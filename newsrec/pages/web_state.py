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

from newsrec.pages import redis_recovery
from newsrec.pages.key_cache import KeyCache
from newsrec.pages.site_cache import SiteCache
from newsrec.pages.warm_up import warm_up
from newsrec.storage import refresh_barrier
from newsrec.storage.activity import activity
from newsrec.storage.lease import Lease

START_SECONDS = 30

logger = logging.getLogger(__name__)


class WebState:
    """One web process's caches. The application hands it to each view, with the request."""

    def __init__(self) -> None:
        self.site_cache = SiteCache()
        self.key_cache = KeyCache()
        self.ready = threading.Event()

    def start(self) -> None:
        """Starts refreshing, and returns once this process can serve. Others serve until then.

        If SQL or MongoDB is down it returns all the same, and /readyz says that it isn't ready.
        """
        warm_up()
        threading.Thread(target=self._refresh_until_ready, daemon=True).start()
        self.ready.wait(START_SECONDS)

    def _refresh_until_ready(self) -> None:
        mongodb = _Refresher("MongoDB", self.site_cache.refresh_from_mongodb, pause=0.25)
        sql = _Refresher("SQL", self._refresh_from_sql, pause=0.25)
        needing_redis = [
            _Refresher("Redis", self.site_cache.refresh_from_redis, pause=0.2),
            # Once, before it is ready: after a crash, the dead stream's lease delays the next one.
            _Refresher("the log", cache(redis_recovery.invalidate_latest_readers), pause=0.25),
        ]
        refreshers = [mongodb, sql, *needing_redis]
        for refresher in refreshers:
            refresher.start()
        threading.Thread(target=self._join_barrier, args=(refreshers,), daemon=True).start()
        while not self.ready.wait(0.25):
            if mongodb.rounds and sql.rounds and any(each.failing for each in needing_redis):
                self.ready.set()  # pages can do without Redis, or a part of it

    def _refresh_from_sql(self) -> None:
        self.key_cache.refresh()
        self.site_cache.refresh_from_sql()

    def _join_barrier(self, refreshers: list["_Refresher"]) -> None:
        name = f"web:{secrets.token_hex(6)}"
        while True:
            with suppress(RedisError), Lease(name).taken(wait=True):
                self._acknowledge_refreshes(name, refreshers)
            if all(each.rounds for each in refreshers):  # Redis may be read but not written
                self.ready.set()
            time.sleep(1)

    def _acknowledge_refreshes(self, name: str, refreshers: list["_Refresher"]) -> None:
        answered = None
        while True:
            if (request := refresh_barrier.latest()) != answered:
                # The round in progress may have begun before that request, so the next must end.
                goals = [(refresher, refresher.rounds + 2) for refresher in refreshers]
                while any(each.rounds < goal for each, goal in goals):
                    activity.wake()
                    time.sleep(0.05)
            refresh_barrier.acknowledge(name, answered := request)
            self.ready.set()
            time.sleep(0.25)
            activity.wait()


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
            if not self.failing:
                activity.wait()
