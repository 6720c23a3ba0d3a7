"""Assigns units to the arms of one experiment."""

from dataclasses import dataclass

from newsrec.models import Experiment
from newsrec.models.experiment_design import Arm, Design
from newsrec.policy.slots import SLOTS, expand, slot_of

OUTSIDE = -1


@dataclass(frozen=True, slots=True)
class Assignment:
    name: str
    design: Design
    salt: bytes
    owners: list[int]  # for each slot, the index of its arm
    paused: frozenset[int]
    layer_salt: bytes
    layer_slots: frozenset[int] | None  # None for all
    has_external: bool

    @classmethod
    def of(cls, experiment: Experiment) -> "Assignment":
        design, owners = experiment.plan, [OUTSIDE] * SLOTS
        for place, arm in enumerate(design.arms):
            for slot in expand(experiment.arm_slots[arm.name]):
                owners[slot] = place
        paused = (at for at, arm in enumerate(design.arms) if arm.name in experiment.paused_arms)
        return cls(
            experiment.name,
            design,
            bytes.fromhex(experiment.salt),
            owners,
            frozenset(paused),
            bytes.fromhex(experiment.layer_salt),
            frozenset(expand(experiment.layer_slots)) if design.traffic < 1 else None,
            design.has_external,
        )

    def arm_of(self, unit_id: str) -> Arm:
        """Returns the arm that a unit hashes to, even if the unit is outside the traffic."""
        return self.design.arms[self.owners[slot_of(unit_id, self.salt)]]

    def admits(self, unit_id: str) -> bool:
        return self.layer_slots is None or slot_of(unit_id, self.layer_salt) in self.layer_slots

    def place_of(self, unit_id: str) -> int:
        """Returns the index of the arm that acts on the unit now, or OUTSIDE."""
        place = self.owners[slot_of(unit_id, self.salt)] if self.admits(unit_id) else OUTSIDE
        return OUTSIDE if place in self.paused else place

    def holds_back(self, unit_id: str) -> bool:
        place = self.place_of(unit_id)
        return place != OUTSIDE and self.design.arms[place].held_back
