"""A page's options and contents, and the public hot list."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from newsrec.base import clock
from newsrec_core.time import HOUR


def repeatable(site, key, reader="ann"):
    answer = site.http.get(f"/readers/{reader}/recommended", headers={"Idempotency-Key": key})
    return answer.raise_for_status().json()


def test_filters_choose_among_articles_on_every_list(site):
    site.publish("a", category="Sport", publisher="Echo", tags=["cup", "local"], language="en")
    site.publish("b", category="Sport", publisher="Post", tags=["local"], language="zh")
    site.publish("c", category="Food, drink", published_at=clock.now() - 5 * HOUR)
    site.settle()
    cases = [
        ({"category": "sport"}, "ab"),
        ({"category": "Food, drink"}, "c"),
        ({"category": "none"}, ""),
        ({"publisher": "Echo,Post"}, "ab"),
        ({"publisher": ["Echo", "Post"], "language": "zh"}, "b"),
        ({"tag": "cup"}, "a"),
        ({"max_age_hours": 4.5}, "ab"),
        ({"exclude": "a,c,unknown"}, "b"),
    ]
    for path in ("/readers/ann/recommended", "/readers/ann/hot", "/hot"):
        for options, wanted in cases:
            items = site.get(path, peek=True, **options)["items"]
            assert "".join(sorted(item["id"] for item in items)) == wanted, (path, options)


def test_a_page_has_ten_articles_unless_a_limit_is_given(site):
    site.stock(40)
    assert [len(site.ids("ann", **o)) for o in ({}, {"limit": 1}, {"limit": 25})] == [10, 1, 25]


def test_a_peek_records_nothing(site):
    site.stock(10)
    assert len(site.ids("ann", peek=True)) == 10
    assert site.http.get("/readers/ann").status_code == 404
    assert not site.page("ann")["restarted"]


def test_an_item_is_a_card_with_a_reason(site):
    card = {
        "title": "Tide turns",
        "summary": "At last.",
        "url": "https://news.example/tide",
        "image_url": None,
        "image_alt": None,
        "category": "city",
        "publisher": "Echo",
        "published_at": "2024-03-30T18:05:00Z",
        "extra": {"paid": True},
        "access": "paywall",
        "kind": "live",
        "author": "Ann Lee",
        "language": "en-GB",
        "updated_at": "2024-03-30T19:00:00Z",
    }
    site.publish("tide", body="Not on a card.", **card)
    site.settle()
    [item] = site.page("ann")["items"]
    assert item.pop("reason")
    assert item == {"id": "tide", "source": "newest", "context": [], "variant": None, **card}


def test_a_page_is_never_cached_and_says_how_long_it_took(site):
    headers = site.http.get("/readers/ann/recommended").headers
    assert headers["Cache-Control"] == "no-store"
    assert re.fullmatch(r"app;dur=\d+\.\d+", headers["Server-Timing"])


def test_a_repeated_key_gets_the_same_page_and_uses_up_no_other(site):
    site.stock(20)
    with ThreadPoolExecutor(8) as pool:
        first, *repeats = pool.map(lambda _: repeatable(site, "one"), range(8))
    assert repeats == [first] * 7
    second = repeatable(site, "two")
    assert not second["restarted"]
    assert len({item["id"] for item in first["items"] + second["items"]}) == 20
    assert repeatable(site, "one") == first
    assert repeatable(site, "one", "bob")["request_id"] != first["request_id"]


def test_a_repeated_page_leaves_out_what_has_since_expired_or_been_withdrawn(site, pass_time):
    site.publish("expiring", expires_at=clock.now() + HOUR // 2)
    kept, withdrawn = site.stock(2)
    assert len(repeatable(site, "one")["items"]) == 3
    site.http.delete(f"/articles/{withdrawn}")
    site.settle()
    pass_time(HOUR // 2)
    assert [item["id"] for item in repeatable(site, "one")["items"]] == [kept]


def test_a_few_likes_give_more_of_a_category_than_a_stranger_gets(site):
    popular = site.stock(40, "city", category="city")
    liked = site.stock(20, "chess", hours_old=30, category="chess")[:3]
    site.send(*((f"fan{n}", id, "read") for n in range(5) for id in popular))
    site.settle()
    site.send(*(("ann", id, "like") for id in liked))
    hers, strangers = (
        [item for item in site.page(reader)["items"] if item["category"] == "chess"]
        for reader in ("ann", "stranger")
    )
    assert len(hers) >= len(strangers) + 3
    assert any("chess" in item["reason"] for item in hers)


def test_the_hot_list_has_the_last_three_days_by_hot_value_and_is_the_same_each_time(site):
    [liked], [read], [unread], [old] = (
        site.stock(1, prefix, hours_old=hours)
        for prefix, hours in [("liked", 36), ("read", 0), ("unread", 1), ("old", 73)]
    )
    site.send(("ann", liked, "like"), ("ann", read, "read"), ("ann", old, "like"))
    site.settle()
    items = site.get("/hot")["items"]
    assert [item["id"] for item in items] == [liked, read, unread]
    assert [item["hot_value"] for item in items] == pytest.approx([4, 1, 0], rel=1e-3)
    assert site.get("/hot")["items"] == items
    assert site.ids("bob", "hot") == [liked, read, unread, old]


def test_likes_do_not_give_a_whole_page_to_one_category(site):
    ids, *_ = [site.stock(15, name, category=name) for name in "abcdef"]
    site.send(*(("ann", id, kind) for id in ids[:3] for kind in ("read", "like")))
    site.settle()
    page = "".join(item["category"] for item in site.page("ann")["items"])
    assert page.count("a") == 7
    assert "aaa" not in page
