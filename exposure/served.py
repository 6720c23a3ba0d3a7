"""What a reader has been served."""

from collections.abc import Sequence

import numpy as np

from newsrec_core.arrays import Numbers, Records
from newsrec_core.policy import Policy
from newsrec_core.reader import SERVING
from newsrec_core.time import DAY


def with_page(served: Records, articles: Sequence[int], time: int, policy: Policy) -> Records:
    page = np.array([(time, article, place) for place, article in enumerate(articles, 1)], SERVING)
    return np.frombuffer(served.tobytes() + page.tobytes(), SERVING)[-policy.remembered_servings :]


def combined(one: Records, other: Records, policy: Policy) -> Records:
    """Both lists of servings in order, with those that are in both kept once."""
    servings = np.unique(np.concatenate((one, other)))
    return np.sort(servings, order=("time", "position"))[-policy.remembered_servings :]


def remembered(served: Records, time: int, policy: Policy) -> Numbers:
    """The articles that mustn't come again yet, oldest serving first."""
    return served["article"][served["time"] > time - policy.remembered_days * DAY]


def position_of(served: Records, article: int, time: int) -> int:
    """Where the article last stood on a page of this reader's before `time`, or 0."""
    positions = served["position"][(served["article"] == article) & (served["time"] <= time)]
    return int(positions[-1]) if len(positions) else 0


def longest_ago_first(served: Numbers) -> Numbers:
    """Each article once, placed by its latest serving."""
    articles, servings_since = np.unique(served[::-1], return_index=True)
    return articles[np.argsort(-servings_since)]
