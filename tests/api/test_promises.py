"""What a reader's pages promise."""

from concurrent.futures import ThreadPoolExecutor


def stock(site, count, **fields):
    ids = [f"a{n:03}" for n in range(count)]
    for id in ids:
        site.publish(id, **fields)
    site.settle()
    return ids


def test_overlapping_requests_on_both_pages_repeat_nothing(site):
    ids = stock(site, 120)
    with ThreadPoolExecutor(12) as pool:
        pages = list(pool.map(lambda name: site.ids("ann", name), ["recommended", "hot"] * 6))
    assert [len(page) for page in pages] == [10] * 12
    assert sorted(id for page in pages for id in page) == ids


def test_a_page_gives_what_is_left_and_then_starts_over_with_the_oldest(site):
    stock(site, 25)
    pages = [site.page("ann") for _ in range(5)]
    assert [len(page["items"]) for page in pages] == [10, 10, 5, 10, 10]
    assert [page["restarted"] for page in pages] == [False, False, False, True, True]
    ids = [[item["id"] for item in page["items"]] for page in pages]
    assert ids[3:] == ids[:2]


def test_a_read_counts_on_the_very_next_page(site):
    ids = stock(site, 5)
    site.send(("ann", "a001", "read"), ("ann", "a002", "dislike"))
    assert sorted(site.ids("ann")) == [ids[0], *ids[3:]]
