"""The result of a write: how many rows it added, updated, left unchanged and rejected."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Outcome:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))
