"""A job, as a capability declares it in its `jobs.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from django.utils.module_loading import import_string

from newsrec.base.config import config
from newsrec.scheduling.queues import BATCH

if TYPE_CHECKING:
    from newsrec.models import JobRun

NIGHTLY_TASK = "newsrec.tasks.nightly"


@dataclass(frozen=True)
class Job:
    """A piece of work that beat starts at an interval, each night, or both.

    `work` takes the time and says what it did. It must be safe to run twice, and swap its result in
    only once that is whole. Give its dotted path, so that only a process that needs it loads it.
    """

    name: str
    work: str | Callable[[int], str]
    purpose: str = ""
    every: timedelta | None = None
    queue: str = BATCH
    night_order: int = 0  # from 1 up, to be a part of the night, which runs the lowest first
    task: str = ""  # if not `name`. Beat stores it, along with whether the job is paused.
    before_task: str = ""  # the dotted path of what a worker calls before each scheduled run
    on_demand: "Job | None" = None  # what runs in its place when somebody asks for it
    by_reader: bool = False  # `work` is then a `ReaderWork`, and a large site splits it

    @property
    def interval(self) -> timedelta | None:
        """`every`, scaled by the setting `minute_seconds`, or None if it runs only by night."""
        if self.every is None:
            return None
        return timedelta(seconds=max(1, self.every.total_seconds() * config().minute_seconds // 60))

    @property
    def is_frequent(self) -> bool:
        """Whether it runs at least once a minute."""
        return self.every is not None and self.every <= timedelta(minutes=1)

    @property
    def task_name(self) -> str:
        """The name of the Celery task that starts it, and of its entry in beat's schedule."""
        return f"newsrec.tasks.{self.task or self.name}" if self.every else NIGHTLY_TASK

    def run(self) -> "JobRun":
        """Runs the job here and now, after waiting for any other process that is running it."""
        from newsrec.scheduling import runs  # beat reads jobs before Django has its models

        return runs.run(self.name, self._work)

    def run_unless_running(self) -> "JobRun | None":
        from newsrec.scheduling import runs

        return runs.run_unless_running(self.name, self._work)

    def _work(self, time: int) -> str:
        if self.by_reader:
            from newsrec.scheduling import split

            return split.run(self.name, import_string(str(self.work)), time)
        work: Callable[[int], str]
        work = import_string(self.work) if isinstance(self.work, str) else self.work
        return work(time)
