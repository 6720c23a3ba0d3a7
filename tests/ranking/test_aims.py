import numpy as np
import pytest

from exposure.funnel_steps import Paywall
from exposure.history import Histories
from exposure.signals import event_signals
from newsrec_core.event import ACT, Events, EventType
from newsrec_core.funnel import SOLD, SUBSCRIBED
from newsrec_core.reader import Profile, Reader
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.ranking.scenes import NOW, acts, site, slate

SUBSCRIBES = (0, 0, EventType.SUBSCRIBE)


def read(article, seconds=0):
    return article, seconds, EventType.READ


def wall(article):
    return article, 0, EventType.PAYWALL


def count(snapshot, histories, ago=HOUR, subscribers=False):
    """Counts each reader's acts, a minute apart. Readers come in no order, so none trends."""
    turns = np.random.default_rng(0).permutation(len(histories))
    histories, subscribers = (
        [histories[n] for n in turns],
        np.resize(subscribers, len(turns))[turns],
    )
    timed = [(NOW - ago + n * MINUTE, *act) for each in histories for n, act in enumerate(each)]
    rows = np.array([(sequence, *act, 0) for sequence, act in enumerate(timed)], ACT)
    owner = np.repeat(np.arange(len(histories)), list(map(len, histories)))
    events = Events(list(map(str, range(len(histories)))), owner, rows, 0 * owner, 0 * owner)
    catalogue = snapshot.catalogue
    paywall = Paywall(catalogue.paywalled.take, subscribers=subscribers)
    signals = event_signals(events, Histories.of(rows, owner), paywall=paywall)
    signals["category"] = catalogue.category.hashes[catalogue.category.of[rows["article"]]]
    snapshot.counters.add(signals)
    return snapshot


def order(snapshot, aim, among, reader=None):
    page = slate(snapshot, reader, limit=200, aim=aim, fresh_share=0, longest_run=0).articles
    return [article for article in page if article in among]


def test_each_aim_leads_with_what_earns_the_most_of_it():
    glanced, finished, long = 1, 2, 3
    readers = [[read(glanced, 4)]] * 60 + [[read(finished, 50)]] * 45 + [[read(long, 240)]] * 30
    snapshot = count(site(3), readers)
    firsts = [order(snapshot, aim, (1, 2, 3))[0] for aim in ("clicks", "engagement", "time")]
    assert firsts == [glanced, finished, long]


def test_an_article_is_not_long_because_slow_readers_chose_it():
    slow = [read(n, 200) for n in range(3, 30)] + [read(1, 100)]
    quick = [read(n, 20) for n in range(3, 30)] + [read(2, 60)]
    assert order(count(site(29), [slow, quick] * 20), "time", (1, 2)) == [2, 1]


def test_an_unread_article_starts_from_its_sections_times():
    snapshot = site(4, category=lambda n: "briefs" if n % 2 else "features")
    count(snapshot, [[read(1, 15)], [read(2, 200)]] * 40, ago=20 * DAY)
    assert order(snapshot, "clicks", (3, 4)) == [3, 4]
    assert order(snapshot, "time", (3, 4)) == [4, 3]


def test_a_read_that_is_sent_again_as_it_grows_counts_once():
    once = count(site(1), [[read(1, 90)]]).counters.reading_times
    growing = count(site(1), [[read(1), read(1, 10), read(1, 90), read(1, 40)]]).counters
    assert growing.reading_times.article_times == pytest.approx(once.article_times)


@pytest.mark.parametrize("aim", ["time", "subscriptions"])
def test_a_subscribers_time_is_not_judged_by_those_who_met_the_wall(aim):
    snapshot = site(2, paywalled=lambda n: n == 2)
    readers = [[read(1, 50)]] * 100 + [[read(2, 4), wall(2)]] * 70 + [[read(2, 200)]] * 30
    count(snapshot, readers, subscribers=np.arange(200) >= 170)
    assert order(snapshot, aim, (1, 2), Reader("paying", Profile(subscriber=True))) == [2, 1]
    assert order(snapshot, "time", (1, 2)) == [1, 2]


def free_reads(many):
    return [read(n) for n in range(1, many + 1)]


def paid_share(snapshot, reads):
    reader = Reader("ann", acts=acts(range(1, reads + 1)))
    page = slate(snapshot, reader, aim="subscriptions", fresh_share=0).articles
    return snapshot.catalogue.paywalled[page].mean()


@pytest.fixture
def paywalled():
    """Articles to 20 are the ones that were read. Half of the later ones are paid."""
    return site(
        60,
        published_at=lambda n: NOW - (30 * DAY if n <= 20 else DAY),
        paywalled=lambda n: n >= 20 and n % 2 == 0,
    )


def test_walls_are_kept_for_those_who_pay_at_them(paywalled):
    regulars = [[*free_reads(12), wall(20), SUBSCRIBES]] * 60 + [free_reads(16)] * 100
    count(paywalled, regulars + [[read(1), wall(20)]] * 100, ago=20 * DAY)
    count(paywalled, [[read(1)]])
    assert paid_share(paywalled, 1) == 0
    assert paid_share(paywalled, 12) > 0.5


def test_where_it_is_newcomers_who_pay_they_get_the_walls(paywalled):
    newcomers = [[read(1), wall(20), SUBSCRIBES]] * 60 + [[read(1), wall(20), read(2)]] * 60
    count(paywalled, newcomers + [[*free_reads(12), wall(20)]] * 100, ago=20 * DAY)
    count(paywalled, [[read(1)]])
    assert paid_share(paywalled, 1) > 0.5


def test_of_two_paid_articles_the_one_that_sells_comes_first():
    snapshot = site(2, paywalled=True)
    count(snapshot, [[read(1)]] * 110 + [[read(2)]] * 90 + [[read(2), SUBSCRIBES]] * 10)
    assert order(snapshot, "clicks", (1, 2)) == [1, 2]
    assert order(snapshot, "subscriptions", (1, 2)) == [2, 1]


def test_a_reader_is_in_the_funnel_once_an_article_and_only_until_they_pay():
    history = [read(1), read(1, 30), read(2), wall(2), SUBSCRIBES, read(3), SUBSCRIBES]
    funnel = count(site(3, paywalled=lambda n: n > 1), [history]).counters.funnel
    assert funnel.sales[1:4].tolist() == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]
    assert funnel.sales[:, SOLD].sum() == 1
    assert funnel.moves[..., SUBSCRIBED].sum(axis=0) == pytest.approx([0, 1], abs=1e-3)
    assert funnel.unfollowed == pytest.approx(0 * funnel.unfollowed)
