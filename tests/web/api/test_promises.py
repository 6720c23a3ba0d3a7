"""What a reader's pages promise."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from newsrec.base import clock
from newsrec_core.time import DAY, HOUR, MINUTE

both_pages = pytest.mark.parametrize("name", ["recommended", "hot"])


def test_overlapping_requests_on_both_pages_repeat_nothing(site):
    ids = site.stock(120)
    with ThreadPoolExecutor(12) as pool:
        pages = list(pool.map(lambda name: site.ids("ann", name), ["recommended", "hot"] * 6))
    assert [len(page) for page in pages] == [10] * 12
    assert sorted(id for page in pages for id in page) == ids


def test_one_readers_pages_take_nothing_from_anothers(site):
    ids = site.stock(10)
    assert sorted(site.ids("ann")) == sorted(site.ids("bob")) == ids
    assert not site.page("cat")["restarted"]


@both_pages
def test_a_page_gives_what_is_left_and_then_starts_over_with_the_oldest(site, name):
    site.stock(25)
    pages = [site.page("ann", name) for _ in range(5)]
    assert [len(page["items"]) for page in pages] == [10, 10, 5, 10, 10]
    assert [page["restarted"] for page in pages] == [False, False, False, True, True]
    ids = [[item["id"] for item in page["items"]] for page in pages]
    assert ids[3:] == ids[:2]


@both_pages
def test_a_new_article_comes_alone_before_any_repeat(site, name):
    site.stock(3)
    site.page("ann", name)
    assert site.page("ann", name)["restarted"]
    late = site.stock(1, "late")
    assert site.ids("ann", name) == late


@both_pages
def test_a_page_is_empty_when_nothing_may_be_shown(site, name):
    assert site.page("ann", name)["items"] == []
    [only] = site.stock(1)
    site.page("ann", name)
    site.send(("ann", only, "read"))
    page = site.page("ann", name)
    assert (page["items"], page["restarted"], page["degraded"]) == ([], False, False)


@both_pages
def test_a_read_or_a_dislike_counts_on_the_very_next_page_and_after_starting_over(site, name):
    ids = site.stock(5)
    site.send(("ann", "a001", "read"), ("ann", "a002", "dislike"))
    assert sorted(site.ids("ann", name)) == sorted(site.ids("ann", name)) == [ids[0], *ids[3:]]


@both_pages
def test_only_what_is_published_and_has_not_expired_or_been_withdrawn_is_shown(
    site, pass_time, name
):
    soon = clock.now() + HOUR
    site.publish("embargoed", published_at=soon)
    site.publish("expiring", expires_at=soon)
    site.publish("withdrawn")
    site.send(*(("fan", id, "like") for id in ("embargoed", "expiring", "withdrawn")))
    site.http.delete("/articles/withdrawn")
    site.settle()
    assert site.ids("ann", name) == ["expiring"]
    pass_time(HOUR)
    assert site.ids("ann", name) == site.ids("ann", name) == ["embargoed"]


@pytest.mark.slow
@both_pages
def test_a_page_is_filled_with_old_articles_that_match_newest_first(site, name):
    popular = site.stock(300, "new", category="city")
    site.send(*(("fan", id, "read") for id in popular))
    for days in range(1, 13):
        site.publish(f"old{days:02}", tags=["rare"], published_at=clock.now() - days * 100 * DAY)
    site.settle()
    assert site.ids("ann", name, tag="rare") == [f"old{days:02}" for days in range(1, 11)]


def test_a_page_is_full_though_every_article_has_one_category_and_publisher(site):
    site.stock(250, category="city", publisher="Gazette")
    assert [len(site.ids("ann", limit=100)) for _ in range(3)] == [100, 100, 50]


def test_servings_are_remembered_for_as_many_and_as_long_as_the_settings_say(
    site, configure, pass_time
):
    configure(remembered_servings=20, remembered_days=1)
    site.stock(30)
    first, *_ = [site.ids("ann", "hot") for _ in range(3)]
    page = site.page("ann", "hot", peek=True)
    assert ([item["id"] for item in page["items"]], page["restarted"]) == (first, False)
    pass_time(DAY + MINUTE)
    assert len(site.ids("ann", "hot", limit=30)) == 30
