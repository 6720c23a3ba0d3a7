"""What ranking knows of each candidate, one family of features a file.

A family has a `SUBJECT` for reports, `NAMES`, and a `fill` function that writes a row for each
name over zeros.
"""

from itertools import accumulate

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from ranking.features import (
    acquaintance,
    affinity,
    article,
    crowds,
    depth,
    habits,
    interests,
    popularity,
    response,
    social,
    text,
    visits,
)

FAMILIES = (
    popularity,
    crowds,
    affinity,
    article,
    response,
    depth,
    interests,
    visits,
    habits,
    acquaintance,
    text,
    social,
)
NAMES: tuple[str, ...] = tuple(name for family in FAMILIES for name in family.NAMES)
ROW = {name: row for row, name in enumerate(NAMES)}
_ENDS = accumulate(len(family.NAMES) for family in FAMILIES)
_FILLS = [(f.fill, slice(end - len(f.NAMES), end)) for f, end in zip(FAMILIES, _ENDS, strict=True)]


def fill_features(context: Context, articles: Numbers, table: Floats) -> None:
    """Writes the features into the first rows of a table of zeros, as [feature, article]."""
    for fill, rows in _FILLS:
        fill(context, articles, table[rows])
