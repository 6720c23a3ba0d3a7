from dataclasses import replace
from random import Random

import numpy as np
import pytest

from newsrec.related.lists import RelatedLists
from newsrec.text.document import Document
from newsrec_core.arrays import Mask
from newsrec_core.time import DAY
from tests.text.prose import document, headline, newsroom


def site(documents: list[Document], top: int = 5) -> RelatedLists:
    lists = RelatedLists(top)
    lists.put(iter(documents))
    return lists


def all_but(*numbers: int) -> Mask:
    return ~np.isin(np.arange(500), numbers)


def read_together(lists: RelatedLists, readers: range, *articles: int) -> None:
    reads = [(reader, article, 0) for reader in readers for article in articles]
    lists.add_reads(*np.array(reads).T)


def test_text_decides_until_enough_readers_say_otherwise() -> None:
    lists = site(newsroom())
    read_together(lists, range(100, 1000), 60)
    read_together(lists, range(2), 1, 2)
    assert {other % 3 for other in lists.refresh(all_but())[1]} == {1}
    read_together(lists, range(60), 1, 2)
    assert lists.refresh(all_but())[1][0] == 2


def test_expired_reads_stop_counting() -> None:
    lists = site(newsroom())
    by_text = lists.refresh(all_but())[1]
    read_together(lists, range(100, 1000), 60)
    read_together(lists, range(60), 1, 2)
    lists.refresh(all_but())
    lists.expire_reads(DAY)
    assert lists.refresh(all_but())[1] == by_text


def test_a_flood_of_copies_takes_one_place() -> None:
    copies = [document(number, "money", copy_of=1) for number in range(61, 300)]
    related = site(newsroom() + copies, top=19).refresh(all_but())
    assert related[61] == related[1]
    assert {other % 3 for other in related[4]} == {1}
    assert all(max(others) <= 60 for others in related.values())


def test_a_copy_stands_in_for_a_withdrawn_original() -> None:
    lists = site([document(1), document(2), document(3, copy_of=1)])
    assert lists.refresh(all_but()) == {1: (2,), 2: (1,), 3: (2,)}
    assert lists.refresh(all_but(1)) == {2: (3,)}


def test_without_evidence_a_list_is_the_categorys_newest_then_the_sites() -> None:
    articles = [headline(n, f"word{n}", time=n, category="ab"[n % 2]) for n in range(1, 7)]
    assert site(articles, top=4).refresh(all_but())[1] == (5, 3, 6, 4)


def test_a_quiet_minute_refreshes_nothing() -> None:
    lists = site(newsroom())
    lists.refresh(all_but())
    lists.put(newsroom(3))
    assert lists.refresh(all_but()) == {}


def test_a_published_article_enters_the_lists_that_it_belongs_in() -> None:
    late, punctual = site(newsroom()), site(newsroom())
    for lists in (late, punctual):
        read_together(lists, range(100, 1000), 60)
        read_together(lists, range(60), 1, 2)
    assert late.refresh(all_but(2)) | late.refresh(all_but()) == punctual.refresh(all_but())


def test_a_removed_article_leaves_every_list() -> None:
    lists = site([document(1), document(2, time=DAY), document(3, time=DAY)])
    lists.refresh(all_but())
    lists.remove([1])
    assert lists.refresh(all_but()) == {2: (3,), 3: (2,)}


@pytest.mark.slow
def test_stored_lists_keep_their_promises_through_any_changes() -> None:
    random, lists, articles = Random(0), site([]), newsroom(30)
    stored: dict[int, tuple[int, ...]] = {}
    for minute in range(150):
        lists.put([replace(random.choice(articles), copy_set=random.randint(1, 20))])
        lists.remove([random.randint(1, 60)])
        read_together(lists, range(minute, minute + 3), *random.sample(range(1, 40), 3))
        allowed = all_but(*random.sample(range(1, 31), 3))
        stored |= lists.refresh(allowed)
        copy_set = {n: each.copy_set for n, each in lists.collection.documents.items()}
        showable = {copy_set[number] for number in copy_set if allowed[number]}
        for number, own in copy_set.items():
            held = {copy_set[other] for other in stored[number] if allowed[other]} - {own}
            assert len(held) == len(stored[number]) == min(5, len(showable - {own}))


@pytest.mark.parametrize(("times", "first"), [((0, 90 * DAY), 2), ((90 * DAY, 0), 3)])
def test_of_two_equally_alike_the_one_from_the_same_days_is_first(times, first) -> None:
    titles = ("Harbour strike begins", "Harbour strike spreads")
    others = [headline(n, titles[1], time=time) for n, time in enumerate(times, 2)]
    assert site([headline(1, titles[0]), *others]).refresh(all_but())[1][0] == first
