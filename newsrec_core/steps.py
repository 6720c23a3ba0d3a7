"""Work that pauses between its steps.

Several pieces of it run sooner abreast than one after another: the first brings a step's code and
data into the processor's caches, and the others find them there.
"""

from collections.abc import Generator, Sequence
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Steps: TypeAlias = Generator[None, None, Result]


def finished(steps: Steps[Result]) -> Result:
    [outcome] = abreast([steps])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def abreast(pieces: Sequence[Steps[Result]]) -> list[Result | Exception]:
    """Each one's result, or the error that ended it alone."""
    outcomes: dict[Steps[Result], Result | Exception] = {}
    while going := [piece for piece in pieces if piece not in outcomes]:
        for piece in going:
            try:
                next(piece)
            except StopIteration as end:
                outcomes[piece] = end.value
            except Exception as error:
                outcomes[piece] = error
    return [outcomes[piece] for piece in pieces]
