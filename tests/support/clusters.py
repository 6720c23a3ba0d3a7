"""A Redis Cluster and a MongoDB replica set on loopback, and a site's settings for them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise

from pymongo.errors import OperationFailure

from tests.support import postgres
from tests.support.processes import eventually, free_port
from tests.support.servers import MongoDB, Redis

PRIMARIES = MEMBERS = 3
NODE_TIMEOUT_SECONDS = 3
_SLOTS = 16384


@dataclass(frozen=True)
class Cluster:
    redis_nodes: list[Redis]  # the primaries, then a replica of each, if any
    broker: Redis
    members: list[MongoDB]  # the primary first
    database_url: str

    @property
    def settings(self) -> dict[str, str]:
        hosts = ",".join(f"127.0.0.1:{member.port}" for member in self.members)
        return {
            "redis_url": self.redis_nodes[0].url,
            "broker_url": self.broker.url,
            "mongo_url": f"mongodb://{hosts}/newsrec?replicaSet=tests",
            "database_url": self.database_url,
        }


@contextmanager
def running(database: postgres.Server, *, replicas: bool = False) -> Iterator[Cluster]:
    with ExitStack() as stack:
        members = [stack.enter_context(MongoDB("--replSet", "tests")) for _ in range(MEMBERS)]
        broker = stack.enter_context(Redis())
        nodes = stack.enter_context(redis_cluster(replicas=replicas))
        _initiate(members)
        yield Cluster(nodes, broker.ready(), members, database.new_database())


@contextmanager
def redis_cluster(*, replicas: bool = False) -> Iterator[list[Redis]]:
    options = (
        *("--cluster-enabled", "yes", "--cluster-require-full-coverage", "no"),
        *("--cluster-node-timeout", f"{NODE_TIMEOUT_SECONDS}000"),
        *("--repl-diskless-sync-delay", "0"),
    )
    buses = [free_port() for _ in range(PRIMARIES * (1 + replicas))]
    with ExitStack() as stack:
        nodes = [stack.enter_context(Redis(*options, "--cluster-port", str(bus))) for bus in buses]
        edges = pairwise(_SLOTS * share // PRIMARIES for share in range(PRIMARIES + 1))
        for epoch, (node, (first, end)) in enumerate(zip(nodes, edges, strict=False), 1):
            node.ready().ask("CLUSTER", "ADDSLOTSRANGE", first, end - 1)
            node.ask("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        for node in nodes[1:]:
            node.ready().ask("CLUSTER", "MEET", "127.0.0.1", nodes[0].port, buses[0])
        eventually(lambda: all(map(_knows_every_slot, nodes)))
        for primary, replica in zip(nodes, nodes[PRIMARIES:], strict=False):
            replica.ask("CLUSTER", "REPLICATE", primary.ask("CLUSTER", "MYID"))
        eventually(lambda: all(map(_is_in_step, nodes[PRIMARIES:])))
        yield nodes


def _knows_every_slot(node: Redis) -> bool:
    state = node.ask("CLUSTER", "INFO")
    return "cluster_state:ok" in state and f"cluster_slots_ok:{_SLOTS}" in state


def _is_in_step(replica: Redis) -> bool:
    return bool(replica.ask("INFO").get("master_link_status") == "up")


def _initiate(members: list[MongoDB]) -> None:
    hosts = [
        {"_id": place, "host": f"127.0.0.1:{member.ready().port}"}
        for place, member in enumerate(members)
    ]
    first = members[0]
    # Alone, it needn't wait out an election's time-out to become the primary.
    first.ask("replSetInitiate", {"_id": "tests", "members": hosts[:1]})
    eventually(lambda: first.ask("hello")["isWritablePrimary"])
    for count in range(2, len(members) + 1):  # a change may add one voter
        eventually(lambda count=count: _reconfigured(first, hosts[:count]), 90)  # type: ignore[misc]
    eventually(lambda: _all_vote(first), 90)


def _reconfigured(primary: MongoDB, hosts: list[dict[str, object]]) -> bool:
    current = primary.ask("replSetGetConfig")["config"]
    wanted = {"_id": "tests", "version": current["version"] + 1, "members": hosts}
    with suppress(OperationFailure):  # the last change is still spreading
        return bool(primary.ask("replSetReconfig", wanted))
    return False


def _all_vote(primary: MongoDB) -> bool:
    return bool(primary.ask("replSetGetStatus")["votingMembersCount"] == MEMBERS)
