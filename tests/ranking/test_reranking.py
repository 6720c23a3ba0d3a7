from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsrec_core.reader import Choice, Profile, Reader
from tests.ranking.scenes import acts, signals, site, slate


def section(number):
    return "city" if number <= 20 else "sport" if number <= 40 else "arts"


def read_in_order():
    snapshot = site(60, category=section)
    snapshot.counters.add(
        signals([[n] for last in (60, 40, 40, 20, 20, 20) for n in range(1, last + 1)])
    )
    return snapshot


def chooser(**levels):
    choices = tuple(Choice("category", value, level) for value, level in levels.items())
    return Reader("ann", Profile(choices=choices))


def sections(page):
    return [section(article) for article in page.articles]


def test_a_category_runs_no_longer_than_is_set():
    assert sections(slate(read_in_order(), longest_run=0)) == ["city"] * 10
    runs = [len(list(run)) for _, run in groupby(sections(slate(read_in_order())))]
    assert max(runs) == 2


def test_a_reader_turns_a_category_up_down_or_off():
    def count(name, **levels):
        return sections(slate(read_in_order(), chooser(**levels))).count(name)

    assert (count("arts"), count("arts", arts="up")) == (0, 3)
    assert count("city") > count("city", city="down") > count("city", city="off") == 0


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    count=st.integers(1, 60),
    limit=st.integers(1, 30),
    reads=st.sets(st.integers(1, 60)),
    levels=st.dictionaries(st.sampled_from(["city", "sport"]), st.sampled_from(["up", "down"])),
)
def test_reranking_only_reorders_so_a_page_is_full_while_enough_match(count, limit, reads, levels):
    reader = Reader("ann", chooser(**levels).profile, acts(sorted(reads)))
    page = slate(site(count, category=section), reader, limit=limit).articles
    unread = set(range(1, count + 1)) - reads
    assert len(page) == len(set(page) & unread) == min(limit, len(unread))
