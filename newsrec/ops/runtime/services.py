"""The processes that make up a running site."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from newsrec.base.config import Config
from newsrec.ops.runtime import loops, web_server
from newsrec.ops.runtime.demand import Demand
from newsrec.ops.runtime.small_site import SmallSite
from newsrec.ops.runtime.supervisor import Service
from newsrec.ops.runtime.workers import work
from newsrec.scheduling.queues import BATCH, LIVE, push_queue

# Each job runs once at a time, so it takes three long ones to hold up feeds.
_BATCH_WORKERS = 3


def site_services(config: Config, parts: Collection[str]) -> list[Service]:
    web = Service("web server", partial(web_server.serve, config))
    return [
        *([web] * config.workers if "web" in parts else ()),
        *_always_at_work(parts, is_compact="web" in parts and config.workers == 1),
        *_workers_on_demand(config, parts),
    ]


def _always_at_work(parts: Collection[str], *, is_compact: bool) -> list[Service]:
    """Returns the processes of the loops and of `live`. Beside a lone web process, they share."""
    chosen = {part: loop for part, loop in loops.BY_PART.items() if part in parts}
    live = Service(f"{LIVE} worker", partial(work, LIVE, niceness=5))
    if not is_compact:
        groups = {part: [loop] for part, loop in chosen.items()} or {"journal": []}
        next(iter(groups.values())).append(loops.journal)
        apart = [Service(name, partial(loops.run, *group)) for name, group in groups.items()]
        return [*apart, live] if "live" in parts else apart
    together = (*chosen.values(), loops.journal)
    background = Service("background", partial(loops.run, *together))
    if "live" not in parts:
        return [background]
    site = SmallSite()
    return [
        Service("background", partial(site.run, *together), site.is_small),
        replace(background, is_needed=site.has_grown),
        replace(live, is_needed=site.has_grown),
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
