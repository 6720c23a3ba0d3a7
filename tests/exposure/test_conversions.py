import numpy as np
import pytest

from exposure.conversions import credited_articles
from exposure.history import Histories
from newsrec_core.event import ACT, EventType
from newsrec_core.time import DAY

READ, LIKE, SUBSCRIBE = EventType.READ, EventType.LIKE, EventType.SUBSCRIBE


def credit(*rows):
    """Returns the article of the one conversion among (reader, time, type, article) rows."""
    acts = np.zeros(len(rows), ACT)
    readers, acts["time"], acts["type"], acts["article"] = map(np.array, zip(*rows, strict=True))
    acts["sequence"] = np.arange(len(rows)) + 1
    histories = Histories.of(acts, readers)
    return credited_articles(histories)[histories.acts["type"] >= EventType.REGISTER].item()


@pytest.mark.parametrize("conversion", [EventType.REGISTER, SUBSCRIBE])
def test_the_last_read_before_it_gets_the_credit(conversion):
    reads = (0, 1, READ, 7), (0, 2, READ, 8), (0, 3, LIKE, 7), (0, 5, READ, 9)
    assert credit(*reads, (0, 4, conversion, 0)) == 8


def test_a_named_article_keeps_the_credit():
    assert credit((0, 1, READ, 7), (0, 2, SUBSCRIBE, 3)) == 3


def test_a_read_at_the_same_instant_counts_though_it_arrived_later():
    assert credit((0, 1, SUBSCRIBE, 0), (0, 1, READ, 7)) == 7


@pytest.mark.parametrize(("wait", "article"), [(DAY, 7), (DAY + 1, 0)])
def test_a_read_counts_for_a_day(wait, article):
    assert credit((0, 1, READ, 7), (0, 1 + wait, SUBSCRIBE, 0)) == article


def test_another_readers_read_gets_no_credit():
    assert credit((0, 1, READ, 7), (1, 2, SUBSCRIBE, 0)) == 0
