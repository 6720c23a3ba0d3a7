"""Loads the code that a site's processes have in common into `up`, whose forks then share it."""

import gc
import logging
import time
from collections.abc import Callable, Collection
from importlib import import_module

from newsrec.base import memory
from newsrec.ops.runtime.forks import Fork
from newsrec.scheduling.registry import all_jobs

# What each part uses whether or not there is work. All else is imported when it is first needed.
_MODULES = {
    "web": ("newsrec.urls", "newsrec.web.server.bridge", "newsrec.web.server.site"),
    "stream": (
        "newsrec.pages.stream",
        "newsrec.headlines.watcher",
        "newsrec.notifications.push.watcher",
    ),
    "batch": ("newsrec.scheduling.overdue", "newsrec.scheduling.split_runs"),
    "scheduler": ("django_celery_beat.schedulers",),
    "courier": ("newsrec.notifications.push.delivery",),
    "push": ("newsrec.notifications.push.fan_out",),
}
_WITH_THE_ENGINE = {"web", "stream", "live", "batch"}

logger = logging.getLogger(__name__)


def preload(parts: Collection[str], check: Callable[[], None]) -> None:
    """Loads what these parts need. `check` is called now and then, and may raise to give up."""
    for module in ("newsrec.celery", *(each for part in parts for each in _modules_of(part))):
        import_module(module)
        check()
    if _WITH_THE_ENGINE.intersection(parts) and not _load_engine():
        logger.info("Compiling the engine, which may take a minute. Later starts are quick.")
        # In a fork, since the compiler never gives its memory back.
        with Fork("compiler", _warm_up) as compiler:
            while compiler.status is None:
                time.sleep(0.1)
                check()
        _load_engine()
    gc.collect()
    memory.release_unused()


def _modules_of(part: str) -> list[str]:
    """Returns a part's modules. A worker's are those of its jobs that run at least each minute."""
    frequent = (job for job in all_jobs().values() if job.queue == part and job.is_frequent)
    return [*_MODULES.get(part, ()), *(str(job.work).rpartition(".")[0] for job in frequent)]


class _NotCompiled(BaseException):
    """Breaks off Numba's compiling, past any handler of ordinary errors."""


def _load_engine() -> bool:
    """Loads the engine's kernels from Numba's cache, and returns False if one isn't there."""
    from newsrec.ops.runtime import compiling

    def refuse() -> None:
        raise _NotCompiled

    try:
        with compiling.watched(refuse):
            _warm_up()
    except _NotCompiled:
        return False
    return True


def _warm_up() -> None:
    from newsrec.pages.warm_up import warm_up

    warm_up()
