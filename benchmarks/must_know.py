"""What it costs in clicks to bring a new story of middling appeal to most readers.

python -m benchmarks.must_know [--seeds 5] [--readers 2000] [--reach 0.8]

Readers with known tastes first browse at random, which is all that the engine learns from. Then
they come twice on average, and every way of steering meets the same visits. Clicks are the
expected ones, by the readers' true chances, so no luck separates the ways.
"""

import argparse
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from benchmarks.world import LOOKS, START, World, id_of
from exposure.served import with_page
from newsrec.engine import recommend
from newsrec.training.replay.timeline import Timeline
from newsrec_core.arrays import numbers
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.rule import Rule
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import DAY
from ranking.pacing import Reach, price

POSITION = 3
PRICINGS = 200
BROWSED_PAGES = 8  # by each reader, before the story
NOW = START + DAY

Steering: TypeAlias = Callable[[str, float], tuple[Rule, ...]]  # from a reader and the price


class Outcome(NamedTuple):
    reach: float
    clicks: float


@dataclass(frozen=True)
class Day:
    world: World
    snapshot: Snapshot
    readers: list[Reader]
    visits: list[int]
    story: int

    @classmethod
    def of(cls, seed: int, readers: int) -> "Day":
        world = World.of(seed, readers=readers, days=1, half_life_hours=np.inf)
        by_appeal = np.argsort(world.appeal[1:]) + 1
        story = int(by_appeal[len(by_appeal) // 2])
        others = by_appeal[by_appeal != story]
        log = world.log(
            readers * BROWSED_PAGES, lambda *visit: numbers(world.random.permutation(others)[:10])
        )
        timeline = Timeline(world.dataset(log), Policy())
        return cls(
            world,
            timeline.snapshot_at(NOW),
            [timeline.reader_at(f"r{number}", NOW) for number in range(readers)],
            world.random.integers(readers, size=2 * readers).tolist(),
            story,
        )

    def ways(self, goal: float) -> dict[str, Steering]:
        pin = Rule("story", "pin", (id_of(self.story),), position=POSITION)
        return {
            "no rule": lambda reader, price: (),
            "a pin, first": lambda reader, price: (replace(pin, position=1),),
            f"a pin at {POSITION}": lambda reader, price: (pin,),
            f"a pin at {POSITION}, for readers drawn by lot": lambda reader, price: (
                (pin,) if zlib.crc32(reader.encode()) < goal * 2**32 else ()
            ),
            f"must-know at {POSITION}": lambda reader, price: (
                replace(pin, action="must_know", price=price),
            ),
        }

    def under(self, steering: Steering, goal: float) -> Outcome:
        readers, clicks = list(self.readers), 0.0
        active: set[int] = set()
        reached: set[int] = set()
        before = Reach()
        for step, visitors in enumerate(np.array_split(self.visits, PRICINGS)):
            now = Reach(len(active), len(reached))
            asked, before = price(now, before, goal, 1 - step / PRICINGS), now
            for who in visitors.tolist():
                reader = readers[who]
                # Trials are left out, since these counters stand still and would learn nothing.
                policy = Policy(fresh_share=0, rules=steering(reader.id, asked))
                page = recommend(Query(reader, NOW), self.snapshot, policy)[0].articles
                readers[who] = replace(reader, served=with_page(reader.served, page, NOW, policy))
                clicks += LOOKS[: len(page)] @ self.world.chances(who, numbers(page), NOW)
                active.add(who)
                if self.story in page:
                    reached.add(who)
        return Outcome(len(reached) / len(active), float(clicks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--readers", type=int, default=2000)
    parser.add_argument("--reach", type=float, default=0.8)
    options = parser.parse_args()
    days = [Day.of(seed, options.readers) for seed in range(options.seeds)]
    outcomes = np.array(
        [
            [day.under(way, options.reach) for way in day.ways(options.reach).values()]
            for day in days
        ]
    )
    reaches, losses = outcomes[..., 0], 1 - outcomes[..., 1] / outcomes[:, :1, 1]
    for name, reach, loss in zip(days[0].ways(options.reach), reaches.T, losses.T, strict=True):
        print(
            f"{name:40}reach {reach.mean():6.1%} ({reach.min():.1%} to {reach.max():.1%})   "
            f"clicks lost {loss.mean():5.2%} ({loss.min():.2%} to {loss.max():.2%})"
        )


if __name__ == "__main__":
    main()
