"""A reader's servings: which articles they were served, when and where."""

import struct
from collections.abc import Sequence

import numpy as np

from exposure.newsletters import is_mail
from exposure.record import Exposure, Item
from newsrec_core.arrays import NO_NUMBERS, Numbers, Records
from newsrec_core.context import Context
from newsrec_core.kernel import kernel
from newsrec_core.policy import Policy
from newsrec_core.reader import SERVING
from newsrec_core.time import DAY

_pack = struct.Struct("<qiB").pack  # a SERVING


def with_page(served: Records, articles: Sequence[int], time: int, policy: Policy) -> Records:
    page = [_pack(time, article, place) for place, article in enumerate(articles, 1)]
    return np.frombuffer(b"".join([served.tobytes(), *page]), SERVING)[
        -policy.remembered_servings :
    ]


def servings_of(time: int, request_id: str, items: Sequence[Item]) -> list[tuple[int, int, int]]:
    """Returns a logged page's servings. A mail's have no position for a read to take."""
    is_placed = not is_mail(request_id)
    return [(time, item[0], place * is_placed) for place, item in enumerate(items, 1)]


def of_newsletters(sent: Sequence[Exposure]) -> Records:
    rows = [row for each in sent for row in servings_of(each.time, each.request_id, each.items)]
    return np.array(rows, SERVING)


def combined(one: Records, other: Records, policy: Policy) -> Records:
    """Merges two lists of servings in order, keeping those that are in both once."""
    servings = np.unique(np.concatenate((one, other)))
    return np.sort(servings, order=("time", "position"))[-policy.remembered_servings :]


def used_up(context: Context) -> Numbers:
    """Returns the articles that mustn't come again yet, oldest serving first.

    A live article that the reader has read comes once more for each update.
    """
    served, time = context.query.reader.served, context.query.time
    if not len(served):
        return NO_NUMBERS
    for article in context.updated.tolist():
        is_earlier = served["time"] < context.catalogue.updated[article]
        served = served.compress(~(is_earlier & (served["article"] == article)))
    return _since(served, time - context.policy.remembered_days * DAY)


@kernel()
def _since(served: Records, time: int) -> Numbers:
    articles, count = np.empty(len(served), np.int32), 0
    for serving in served:
        articles[count] = serving["article"]
        count += serving["time"] > time
    return articles[:count]


@kernel()
def position_of(served: Records, article: int, time: int) -> int:
    """Returns where the article last stood on a page of this reader's before `time`, or 0."""
    for serving in served[::-1]:
        if serving["article"] == article and serving["time"] <= time:
            return int(serving["position"])
    return 0


def longest_ago_first(served: Numbers) -> Numbers:
    """Returns each article once, in order of its latest serving."""
    articles, servings_since = np.unique(served[::-1], return_index=True)
    return articles[np.argsort(-servings_since)]
