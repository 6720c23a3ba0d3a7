"""The processes that make up a running site."""

from collections.abc import Collection
from functools import partial

from newsrec.base.config import Config
from newsrec.ops.runtime import loops, web_server
from newsrec.ops.runtime.demand import Demand
from newsrec.ops.runtime.supervisor import Service
from newsrec.ops.runtime.workers import work
from newsrec.scheduling.queues import BATCH, LIVE, push_queue

# Each job runs once at a time, so it takes three long ones to hold up feeds.
_BATCH_WORKERS = 3


def site_services(config: Config, parts: Collection[str]) -> list[Service]:
    services = _loops(config, parts)
    if "web" in parts:
        services[:0] = [Service("web server", partial(web_server.serve, config))] * config.workers
    if "live" in parts:
        services.append(Service(f"{LIVE} worker", partial(work, LIVE, niceness=5)))
    return services + _workers_on_demand(config, parts)


def _loops(config: Config, parts: Collection[str]) -> list[Service]:
    """Returns the processes of the endless loops. Beside a lone web process, they share one."""
    chosen = [part for part in loops.BY_PART if part in parts]
    apart = [] if "web" in parts and config.workers == 1 else chosen[1:]
    together = [loops.BY_PART[part] for part in chosen if part not in apart]
    name = chosen[0] if len(together) == 1 else "background"
    return [
        Service(f"{name} process", partial(loops.run, loops.journal, *together)),
        *(Service(f"{part} process", partial(loops.run, loops.BY_PART[part])) for part in apart),
    ]


def _workers_on_demand(config: Config, parts: Collection[str]) -> list[Service]:
    niceness = {BATCH: 15} if "batch" in parts else {}
    # One worker a queue, to keep each reader's notifications in order.
    for partition in range(config.push_partitions if "push" in parts else 0):
        niceness |= {push_queue(partition, wide=False): 0, push_queue(partition, wide=True): 5}
    demand = Demand(list(niceness))
    needs = [(queue, demand.needs_a_worker) for queue in niceness]
    if "batch" in parts:
        needs += [(BATCH, demand.needs_another)] * (_BATCH_WORKERS - 1)
    return [
        Service(
            f"{queue} worker",
            partial(work, queue, niceness=niceness[queue], until_idle=True),
            partial(is_needed, queue),
        )
        for queue, is_needed in needs
    ]
