"""When an event counts, and what it does to its article's portrait."""

from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

from newsrec.base import clock
from newsrec_core.time import DAY, MINUTE


def event(kind, reader="ann", article="a000", **more):
    return {"reader_id": reader, "article_id": article, "type": kind, **more}


def counts(site, article="a000"):
    portrait = site.get(f"/articles/{article}")["portrait"]
    return portrait["reads"], portrait["likes"], portrait["collections"]


def test_an_event_with_a_known_id_counts_once(site):
    site.stock(1)
    assert site.send(event("read", id="e"), event("read", id="e")) == {"added": 1, "unchanged": 1}
    assert site.send(event("read", id="e")) == {"added": 0, "unchanged": 1}
    assert counts(site) == (1, 0, 0)


def test_without_an_id_its_facts_identify_it_however_the_time_is_spelled(site):
    assert site.send(event("read", time="2024-03-30T18:05:00Z"))["added"] == 1
    assert site.send(event("read", time=1711821900, device="phone"))["added"] == 0
    assert site.send(event("read", time=1711821901), event("like", time=1711821900))["added"] == 2


def test_with_neither_id_nor_time_it_is_new_each_time(site):
    assert [site.send(event("read"))["added"] for _ in range(2)] == [1, 1]


def test_overlapping_retries_add_an_event_once_and_lose_no_other(site):
    last, *ids = site.stock(9)
    with ThreadPoolExecutor(8) as pool:
        lists = [[event("share", id="same"), event("read", article=id)] for id in ids]
        answers = list(pool.map(lambda events: site.send(*events), lists))
    assert sum(answer["added"] for answer in answers) == 9
    assert site.ids("ann") == [last]


def test_an_event_may_come_late_and_before_its_article(site):
    site.send(event("read", article="a001"), event("read", time=clock.now() - 20 * DAY))
    site.settle()
    ids = site.stock(3)
    assert site.ids("ann") == ids[2:]
    assert counts(site, "a000") == counts(site, "a001") == (1, 0, 0)


def test_a_portrait_counts_each_reader_once(site):
    site.stock(1)
    for reader, kinds in {"ann": "read like collect", "bob": "read like", "cat": "read"}.items():
        site.send(*(event(kind, reader) for kind in kinds.split() * 2))
    site.send(event("impression", "dan"), event("share", "dan"))
    assert counts(site) == (3, 2, 1)


def test_unlike_and_uncollect_take_back_only_their_readers_own(site):
    site.stock(1)
    site.send(*(event(kind, reader) for kind in ("like", "collect") for reader in ("ann", "bob")))
    site.send(event("unlike"), event("unlike"), event("unlike", "cat"), event("uncollect", "cat"))
    assert counts(site) == (0, 1, 2)
    site.send(event("uncollect"), event("like"))
    assert counts(site) == (0, 2, 1)


def test_the_latest_by_time_stands_in_any_order_of_arrival(site):
    start = clock.now() - 10 * MINUTE
    story = list(enumerate(["like", "unlike", "uncollect", "collect"]))
    orders = list(permutations(story))
    for id, order in zip(site.stock(len(orders)), orders, strict=True):
        site.send(*(event(kind, article=id, time=start + n * MINUTE) for n, kind in order))
        assert counts(site, id) == (0, 0, 1)


def test_a_body_is_json_whatever_type_it_is_sent_as(site):
    as_curl_does = {"Content-Type": "application/x-www-form-urlencoded"}
    assert (
        site.http.post("/events", json=[event("read")], headers=as_curl_does).json()["added"] == 1
    )
