"""A recall source: one way of finding articles that a reader may want."""

from collections.abc import Callable
from dataclasses import dataclass

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason


@dataclass(frozen=True, slots=True)
class Source:
    """A recall source, of whose articles the first `quota` that pass the filters are ranked.

    `recall` returns them best first, and more than the quota, as the reader may have seen some.
    """

    reason: Reason
    quota: int
    recall: Callable[[Context], Numbers]
