"""A recall source: one way of finding articles that a reader may want."""

from collections.abc import Callable
from dataclasses import dataclass

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason


@dataclass(frozen=True, slots=True)
class Source:
    """`recall` returns articles, best first. The first `quota` that pass the filters are ranked.

    It should return more than its quota, as the reader may have seen the best already.
    """

    reason: Reason
    quota: int
    recall: Callable[[Context], Numbers]
