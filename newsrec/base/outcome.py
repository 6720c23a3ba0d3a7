"""The result of a write: how many rows it added, updated, left unchanged or left out."""

from dataclasses import asdict, astuple, dataclass


@dataclass(frozen=True)
class Outcome:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: int = 0
    superseded: int = 0  # left out for another row that says otherwise of the same thing

    def counts(self) -> dict[str, int]:
        """Returns the counts to tell a user, which have `superseded` only if any row was."""
        return {name: n for name, n in asdict(self).items() if n or name != "superseded"}

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))
