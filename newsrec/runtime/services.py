"""The processes that make up a running site."""

from newsrec.celery import BATCH, LIVE, push_queue
from newsrec.config import Config
from newsrec.runtime.child import python
from newsrec.runtime.listening import listening_address
from newsrec.runtime.supervisor import Service


def site_services(config: Config) -> list[Service]:
    return [
        Service("web server", _web_server(config)),
        Service("stream", python("newsrec", "stream")),
        Service("live worker", _worker(LIVE, "--pool=solo")),
        Service("batch worker", _batch_worker()),
        Service("scheduler", _celery("beat")),
        Service("courier", python("newsrec", "courier")),
        *(each for partition in range(config.push_partitions) for each in _push_workers(partition)),
    ]


def _push_workers(partition: int) -> list[Service]:
    """One worker a queue keeps each reader's occasions in order."""
    quick, wide = push_queue(partition, wide=False), push_queue(partition, wide=True)
    return [
        Service(f"{quick} worker", _worker(quick, "--pool=solo")),
        Service(f"{wide} worker", ("nice", "-n", "5", *_worker(wide, "--pool=solo"))),
    ]


def _web_server(config: Config) -> tuple[str, ...]:
    return python(
        "granian",
        f"--host={listening_address(config)}",
        f"--port={config.port}",
        f"--workers={config.workers}",
        "--interface=asginl",
        "--no-ws",
        "--respawn-failed-workers",
        "--workers-kill-timeout=3",
        "--log-level=warning",
        "newsrec.asgi:application",
    )


def _batch_worker() -> tuple[str, ...]:
    # A process for each task gives the night's memory back, and `nice` lets pages go first.
    # Each job runs once at a time, so the night and training leave a place for feeds.
    return ("nice", "-n", "5", *_worker(BATCH, "--concurrency=3", "--max-tasks-per-child=1"))


def _worker(queue: str, *options: str) -> tuple[str, ...]:
    alone = ("--without-gossip", "--without-heartbeat", "--without-mingle")
    return _celery("worker", f"--queues={queue}", f"--hostname={queue}@%h", *alone, *options)


def _celery(*arguments: str) -> tuple[str, ...]:
    return python("celery", "--app=newsrec.celery", "--quiet", "--skip-checks", *arguments)
