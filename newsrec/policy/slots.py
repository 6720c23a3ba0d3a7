"""Hashes each unit to one of many slots, and allocates the slots to arms and experiments.

Allocating again moves as few as it can, so a share that grows keeps every slot that it had.
"""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from itertools import accumulate, groupby, islice, pairwise
from typing import TypeAlias

SLOTS = 10_000

Runs: TypeAlias = list[list[int]]  # each with a first slot, and the one after its last


def slot_of(unit_id: str, salt: bytes) -> int:
    return int.from_bytes(blake2b(unit_id.encode(), digest_size=8, salt=salt).digest()) % SLOTS


def expand(runs: Runs) -> list[int]:
    return [slot for start, end in runs for slot in range(start, end)]


def allocate(
    shares: Mapping[str, float], before: Mapping[str, Runs], taken: Iterable[int] = ()
) -> dict[str, Runs]:
    """Gives each name its share of the slots. Raises ValueError if others have `taken` too many."""
    ends = [round(share * SLOTS) for share in accumulate(shares.values(), initial=0.0)]
    counts = dict(zip(shares, (end - start for start, end in pairwise(ends)), strict=True))
    kept = {name: expand(before.get(name, []))[:count] for name, count in counts.items()}
    used = {*taken, *(slot for slots in kept.values() for slot in slots)}
    free = (slot for slot in range(SLOTS) if slot not in used)
    for name, slots in kept.items():
        slots += islice(free, counts[name] - len(slots))
        if len(slots) < counts[name]:
            raise ValueError(len(slots) / SLOTS)
    return {name: _runs(slots) for name, slots in kept.items()}


def _runs(slots: list[int]) -> Runs:
    """Packs slots into runs, in the order gained: the last gained is the first given up."""
    groups = (list(run) for _, run in groupby(enumerate(slots), lambda pair: pair[1] - pair[0]))
    return [[run[0][1], run[-1][1] + 1] for run in groups]
