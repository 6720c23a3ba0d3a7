"""The range of a numeric setting, as in `size: Annotated[int, Range(1, 100)] = 10`."""

from math import inf
from typing import NamedTuple


class Range(NamedTuple):
    """The least and the greatest value that a setting takes, both included."""

    low: float
    high: float = inf
