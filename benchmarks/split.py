"""The jobs that are split by reader, on one worker and then on two.

python -m benchmarks.split DATA [--home FOLDER] [--jobs lists] [--rounds 3]

Each run has new workers, as `up` starts them, and is timed by the desk's record of it. On a busy
machine, go by the CPU time of the worker that ran the job, which the run can't be shorter than.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median
from time import sleep
from typing import NamedTuple

import django
import psutil
from celery import Task, signals

from benchmarks import loaded
from benchmarks.site import show
from newsrec.base.config import config, override

JOBS = ("lists", "portraits", "sql_rule")


class Timing(NamedTuple):
    seconds: float
    runners_cpu: float
    all_cpu: float  # of the workers, without the stores


def work() -> None:
    """Is one worker. It prints a line when it is ready, and another if it runs the job itself."""
    django.setup()
    from newsrec.ops.runtime import preloading, workers
    from newsrec.scheduling.queues import BATCH

    preloading.preload([BATCH], lambda: None)
    signals.worker_ready.connect(lambda **_: os.write(1, b"ready\n"), weak=False)

    def say(task: "Task[..., None]", **_: object) -> None:
        if task.name == "newsrec.tasks.run_job":
            os.write(1, b"runs the job\n")

    signals.task_prerun.connect(say, weak=False)
    workers.work(BATCH, niceness=0)


@contextmanager
def _worker(environment: dict[str, str]) -> Iterator[psutil.Popen]:
    command = (sys.executable, "-c", "from benchmarks.split import work; work()")
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def _timed(job: str, count: int, environment: dict[str, str]) -> Timing:
    from newsrec.models import JobRun
    from newsrec.scheduling import controls, status
    from newsrec.scheduling.queues import app
    from newsrec.storage import sql

    app.control.purge()
    with ExitStack() as stack:
        workers = [stack.enter_context(_worker(environment)) for _ in range(count)]
        if not all(worker.stdout.readline() for worker in workers):
            raise SystemExit("A worker didn't start.")
        before = [sum(worker.cpu_times()[:2]) for worker in workers]
        ended = JobRun.objects.filter(pk__gt=sql.last_id(JobRun), finished_at__isnull=False)
        controls.queue(job)
        while not (run := ended.filter(job=job).first()):
            sleep(0.25)
        cpu = [sum(w.cpu_times()[:2]) - was for w, was in zip(workers, before, strict=True)]
        for worker in workers:
            worker.kill()
        runner = [bool(worker.stdout.read()) for worker in workers].index(True)
    if run.status != JobRun.Status.DONE:
        raise SystemExit(run.outcome)
    timing = Timing(status.seconds_of(run) or 0, cpu[runner], sum(cpu))
    show(f"  {job} on {count}", f"{timing.seconds:.1f} s. {run.outcome}")
    return timing


def compare(job: str, rounds: int, environment: dict[str, str]) -> None:
    pairs = [[_timed(job, count, environment) for count in (1, 2)] for _ in range(rounds)]
    for field, label in enumerate(("seconds", "CPU seconds of its runner", "of all workers")):
        one, two = (median(pair[place][field] for pair in pairs) for place in (0, 1))
        show(f"{job}, {label}", f"{one:.1f} on one, {two:.1f} on two: {two / one:.2f}×")


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    with loaded.stopped(options) as site:
        override({"home": str(site.home)})  # before any import that reads the settings
        for environment in (os.environ, site.environment):
            environment["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
        django.setup()
        from newsrec.ops.runtime import installation
        from newsrec.pages import stream

        with installation.opened(config()):
            stream.settle()  # or the first run would, if Redis has to be rebuilt
            for job in options.jobs:
                compare(job, options.rounds, site.environment)


if __name__ == "__main__":
    main()
