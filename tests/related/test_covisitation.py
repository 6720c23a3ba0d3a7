from collections import defaultdict
from math import sqrt

import numpy as np
import pytest

from newsrec.related.covisitation import Covisitation
from newsrec.related.reads import MAX_READS
from newsrec.related.votes import FULL_VOTE_READS, PRIOR_READERS
from newsrec_core.time import HOUR

Read = tuple[int, int, int]
EVERYTHING = np.ones(1000, np.bool_)


def add(index: Covisitation, reads: list[Read]) -> set[int]:
    return set(index.add(*np.array(reads, np.int64).reshape(-1, 3).T).tolist())


def indexed(reads: list[Read]) -> Covisitation:
    index = Covisitation()
    add(index, reads)
    return index


def scores(index: Covisitation, article: int) -> dict[int, float]:
    found = index.co_read(article, 100, EVERYTHING)
    return dict(zip(found.numbers.tolist(), found.scores.tolist(), strict=True))


def together(readers: range, *articles: int) -> list[Read]:
    return [(reader, article, 0) for reader in readers for article in articles]


def brute_force(reads: list[Read], article: int) -> dict[int, float]:
    read_by, readers_of = defaultdict(set), defaultdict(set)
    for reader, each, _ in reads:
        read_by[reader].add(each)
        readers_of[each].add(reader)
    vote = {r: min(1, sqrt(FULL_VOTE_READS / len(read_by[r]))) for r in readers_of[article]}
    turnout, expected = sum(vote.values()), {}
    for other in readers_of.keys() - {article}:
        votes = sorted(vote[reader] for reader in readers_of[other] & vote.keys())
        popularity = len(readers_of[other])
        evidence = sum(votes[:-1]) - turnout * popularity / (len(read_by) + PRIOR_READERS)
        if evidence > 0:
            expected[other] = evidence / turnout * sqrt(len(vote) / popularity)
    return expected


def test_scores_match_brute_force_as_reads_come_expire_and_are_erased() -> None:
    random, index = np.random.default_rng(0), Covisitation()
    kept: dict[tuple[int, int], Read] = {}
    for hour in range(12):
        pairs = random.integers((0, 1), (100 + 10 * hour, 40), (200, 2)).tolist()
        add(index, [(reader, article, hour * HOUR) for reader, article in pairs])
        kept = {(r, a): (r, a, hour * HOUR) for r, a in pairs} | kept
        if hour % 3 == 2:
            index.expire((hour - 3) * HOUR)
            index.forget(hour)
            kept = {k: r for k, r in kept.items() if r[2] >= (hour - 3) * HOUR and r[0] != hour}
        for article in range(1, 40, 6):
            expected = brute_force(list(kept.values()), article)
            assert scores(index, article) == pytest.approx(expected, abs=1e-5)


def test_the_front_page_does_not_win() -> None:
    index = indexed(together(range(500), 9) + together(range(40), 1) + together(range(10), 2))
    assert next(iter(scores(index, 1))) == 2


def test_a_crawler_changes_nothing() -> None:
    reads = together(range(20), 1, 2) + together(range(15, 40), 3)
    crawl = together(range(99, 100), *range(1, MAX_READS + 100))
    assert scores(indexed(crawl + reads), 1) == scores(indexed(reads), 1)


def test_one_reader_cannot_relate_two_articles() -> None:
    assert scores(indexed(together(range(1), 1, 2) * 50), 1) == {}


def test_a_read_changes_only_what_its_reader_has_read_and_only_once() -> None:
    index = indexed(together(range(2), 1, 2) + together(range(2, 4), 3, 4))
    assert add(index, [(0, 5, 0)]) == {1, 2, 5}
    assert add(index, [(0, 5, HOUR)]) == set()


def test_an_empty_index_has_nothing_to_say() -> None:
    index = indexed([])
    assert scores(index, 7) == {}
    assert len(index.expire(0)) == len(index.forget(3)) == 0
