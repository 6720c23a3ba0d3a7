"""The processes that make up a running site."""

from collections.abc import Collection

from newsrec.base import logs
from newsrec.base.child import python
from newsrec.base.config import Config
from newsrec.ops.runtime.listening import listening_address
from newsrec.ops.runtime.supervisor import Service
from newsrec.scheduling.queues import BATCH, LIVE, push_queue
from newsrec.scheduling.registry import all_jobs

PARTS = ("web", "stream", "live", "batch", "scheduler", "courier", "push")
_BATCH_KILOBYTES = 400_000
_HEADER_BYTES = 96 * 1024  # of a request's line and headers together; a URL may have 64 KiB


def site_services(config: Config, parts: Collection[str] = PARTS) -> list[Service]:
    partitions = range(config.push_partitions)
    by_part = {
        "web": [Service("web server", _web_server(config))],
        "stream": [Service("stream", python("newsrec", "stream"))],
        "live": [Service("live worker", _niced(5, _worker(LIVE, "--pool=solo")))],
        "batch": [Service("batch worker", _batch_worker())],
        "scheduler": [Service("scheduler", _celery("beat"))],
        "courier": [Service("courier", python("newsrec", "courier"))],
        "push": [each for partition in partitions for each in _push_workers(partition)],
    }
    return [service for part in PARTS if part in parts for service in by_part[part]]


def _push_workers(partition: int) -> list[Service]:
    """Returns a partition's workers: one a queue, to keep each reader's notifications in order."""
    quick, wide = push_queue(partition, wide=False), push_queue(partition, wide=True)
    return [
        Service(f"{quick} worker", _worker(quick, "--pool=solo")),
        Service(f"{wide} worker", _niced(5, _worker(wide, "--pool=solo"))),
    ]


def _web_server(config: Config) -> tuple[str, ...]:
    return python(
        "granian",
        f"--host={listening_address(config)}",
        f"--port={config.port}",
        f"--workers={config.workers}",
        "--interface=asginl",
        "--no-ws",
        # HTTP/2 is the proxy's to speak. Here its idle connections would never be closed.
        "--http=1",
        f"--http1-buffer-size={_HEADER_BYTES}",
        "--respawn-failed-workers",
        "--workers-kill-timeout=3",
        "--log-level=warning",
        f"--log-config={logs.GRANIAN_CONFIG}",
        "newsrec.asgi:application",
    )


def _batch_worker() -> tuple[str, ...]:
    modules = {str(job.work).rpartition(".")[0] for job in all_jobs().values()}
    options = (
        # Each job runs once at a time, so it takes three long ones to hold up feeds.
        "--concurrency=3",
        # What it can't start stays in the queue, for other workers and for a split run to see.
        "--disable-prefetch",
        # A process that has grown is replaced after its task, which gives the night's memory back.
        f"--max-memory-per-child={_BATCH_KILOBYTES}",
        f"--include={','.join(sorted(modules))}",  # once, for all of those processes
    )
    return _niced(15, _worker(BATCH, *options))


def _niced(niceness: int, command: tuple[str, ...]) -> tuple[str, ...]:
    return ("nice", "-n", str(niceness), *command)


def _worker(queue: str, *options: str) -> tuple[str, ...]:
    alone = ("--without-gossip", "--without-heartbeat", "--without-mingle")
    return _celery("worker", f"--queues={queue}", f"--hostname={queue}@%h", *alone, *options)


def _celery(*arguments: str) -> tuple[str, ...]:
    return python("celery", "--app=newsrec.celery", "--quiet", "--skip-checks", *arguments)
