"""What ranking knows of each candidate, one family of features a file.

A family has a `SUBJECT` for reports, `NAMES`, and a `rows` function that gives a row for each name.
"""

import numpy as np

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.context import Context
from ranking.features import (
    affinity,
    article,
    crowds,
    interests,
    popularity,
    response,
    social,
    text,
    visits,
)

FAMILIES = (popularity, crowds, affinity, article, response, interests, visits, text, social)
NAMES: tuple[str, ...] = tuple(name for family in FAMILIES for name in family.NAMES)
ROW = {name: row for row, name in enumerate(NAMES)}


def feature_table(context: Context, articles: Numbers) -> Floats:
    """As [feature, article]."""
    return np.concatenate([family.rows(context, articles) for family in FAMILIES])
