"""How a layout shares a site's articles out among its modules."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsrec.engine import Module, layout, recommend
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.rule import Rule, Scope
from newsrec_core.time import DAY, HOUR
from ranking.steering import PIN
from tests.ranking.scenes import NOW, acts, signals, site

STRANGER = Reader("stranger")


def by_age(count=80, **facts):
    """A site whose first article is its newest, and so its best."""
    return site(count, published_at=lambda n: NOW - DAY - n * HOUR, **facts)


def module(name, list_name="recommended", limit=5, **options):
    return Module(name, list_name, {"limit": limit, **options})


def filled(snapshot, modules, reader=STRANGER, *rules, time=NOW):
    slates = layout(modules, Query(reader, time), snapshot, Policy(rules=rules))
    return [list(slate.articles) for slate in slates]


def pin(*articles, modules=(), **fields):
    return Rule("pin", "pin", tuple(map(str, articles)), scope=Scope(modules=modules), **fields)


def having_seen(*visits):
    """A reader who saw these lists of articles an hour apart, the last of them just now."""
    parts = [acts(articles, EventType.IMPRESSION) for articles in visits]
    for hours, part in enumerate(reversed(parts)):
        part["time"] -= hours * HOUR
    return Reader("ann", acts=np.concatenate(parts))


def test_one_module_is_the_recommended_page_and_the_next_go_on_from_it():
    snapshot, reader = by_age(), Reader("ann", acts=acts([40]))
    snapshot.counters.add(signals([[40, 30, 20]] * 5 + [[40, 10]] * 3))
    page = list(recommend(Query(reader, NOW, limit=9), snapshot, Policy())[0].articles)
    assert {30, 20} <= set(page[:3])
    assert filled(snapshot, [module("all", limit=9)], reader) == [page]
    thirds = [module(name, limit=3) for name in "abc"]
    assert filled(snapshot, thirds, reader) == [page[:3], page[3:6], page[6:]]


_MODULES = st.tuples(
    st.sampled_from(["recommended", "hot", "latest", "related"]),
    st.integers(1, 12),
    st.sampled_from([{}, {"category": frozenset("a")}, {"language": frozenset(["es"])}]),
    st.none() | st.frozensets(st.integers(1, 60).map(str), max_size=8),
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(_MODULES, min_size=1, max_size=6), st.lists(st.integers(1, 60), max_size=3))
def test_no_article_or_copy_stands_twice_and_each_module_keeps_to_its_own(drawn, pinned):
    snapshot = by_age(
        60,
        category=lambda n: "abc"[n % 3],
        written_in=lambda n: "es" if n % 4 else "en",
        copy_of=lambda n: n - n % 2 if n > 30 else 0,
    )
    catalogue = snapshot.catalogue
    modules = [
        module(f"m{place}", name, limit, labels=labels, among=among)
        for place, (name, limit, labels, among) in enumerate(drawn)
    ]
    beside = catalogue.articles[7]
    modules = [replace(m, article=beside) if m.list_name == "related" else m for m in modules]
    reader = Reader("ann", acts=acts([4, 32]))
    lists = filled(snapshot, modules, reader, pin(*pinned), pin(9, modules=("m1",)))
    copy_sets = [catalogue.copy_set[article] for each in lists for article in each]
    assert len(copy_sets) == len({*copy_sets} - {4, 32})
    for articles, (_, limit, labels, among) in zip(lists, drawn, strict=True):
        assert len(articles) <= limit
        assert among is None or set(map(str, articles)) <= among
        assert all(catalogue.having(*label)[articles].all() for label in labels.items())


def test_what_was_recalled_for_a_module_of_a_rare_tag_is_left_to_it():
    snapshot = by_age(900, tags=lambda n: ("chess",) * (n > 890))
    chess = module("chess", labels={"tag": frozenset(["chess"])})
    lists = filled(snapshot, [module("top", limit=100), module("more", limit=90), chess])
    assert list(map(len, lists)) == [100, 90, 5]


def test_an_editors_list_is_ranked_for_the_reader():
    snapshot = by_age(category=lambda n: "sport" if n % 10 == 0 else "news")
    chosen = module("picks", limit=2, among=frozenset(["61", "62", "70", "unknown"]))
    assert filled(snapshot, [chosen]) == [[61, 62]]
    assert filled(snapshot, [chosen], Reader("fan", acts=acts([10, 20, 30]))) == [[70, 61]]


def test_earlier_modules_take_the_best_of_an_editors_list_but_never_empty_it():
    chosen = module("picks", limit=2, among=frozenset("123"))
    assert filled(by_age(), [module("top", limit=3), chosen]) == [[1, 4, 5], [2, 3]]


def test_a_pin_stands_in_the_module_that_it_names_though_an_earlier_one_would_take_it():
    modules = [module("top", limit=2), module("Side", "latest", 2)]
    assert filled(by_age(), modules, STRANGER, pin(1, modules=("side",))) == [[2, 3], [1, 4]]


def test_a_related_modules_article_stands_only_where_an_editor_put_it():
    snapshot = by_age()
    more = replace(module("more", "related", 2), article=snapshot.catalogue.articles[1])
    assert filled(snapshot, [module("lead", limit=1), more]) == [[2], [3, 4]]
    assert filled(snapshot, [module("lead", limit=1), more], STRANGER, pin(1)) == [[1], [2, 3]]


def test_a_pin_for_a_section_takes_one_slot_on_the_page():
    snapshot = by_age(category=lambda n: "arts" if n > 70 else "news")
    policy = Policy(rules=(pin(labels=(("category", "arts"),)),))
    slates = layout([module("a"), module("b")], Query(STRANGER, NOW), snapshot, policy)
    assert [[pick.reason for pick in slate.picks].count(PIN) for slate in slates] == [1, 0]


def test_a_pin_stays_however_often_it_is_seen_until_it_is_read_or_ends():
    snapshot, lead, rule = by_age(), [module("lead")], pin(50, ends_at=NOW + HOUR)
    tired = having_seen(*[[50, 1]] * 6)
    assert filled(snapshot, lead, tired, rule)[0][:2] == [50, 2]
    assert 50 not in filled(snapshot, lead, tired, rule, time=NOW + HOUR)[0]
    assert 50 not in filled(snapshot, lead, Reader("ann", acts=acts([50])), rule)[0]


@pytest.mark.parametrize("list_name", ["recommended", "hot"])
def test_what_is_passed_over_sinks_further_with_each_visit(list_name):
    snapshot, places = by_age(), []
    for visits in (1, 2):
        reader = having_seen(*[[1]] * visits)
        [page] = filled(snapshot, [module("all", list_name, 80)], reader, time=NOW + HOUR)
        places.append(page.index(1))
        assert [article for article in page if article != 1] == list(range(2, 81))
    assert 10 < places[0] < places[1]


def test_a_reload_within_the_visit_gives_much_the_same_page():
    snapshot, modules = by_age(), [module("lead"), module("more", limit=10)]
    lead, more = filled(snapshot, modules)
    lead_again, more_again = filled(snapshot, modules, having_seen(lead + more[:3]))
    assert lead_again[:3] == lead[:3] and {*lead_again, *more_again} == {*lead, *more}


def test_many_reloads_dont_turn_the_page_over():
    snapshot, modules, seen = by_age(), [module("all", limit=12)], []
    [first] = filled(snapshot, modules)
    for _ in range(8):
        [page] = filled(snapshot, modules, having_seen(seen))
        assert len({*page} & {*first}) >= 9
        seen += page


def test_seeing_a_copy_tires_the_others():
    snapshot = by_age(copy_of=lambda n: 1 if n in (1, 2) else 0)
    [page] = filled(snapshot, [module("top", limit=3)], having_seen([2], [2], [60]))
    assert page == [3, 4, 5]


def test_the_latest_list_keeps_its_order_whatever_was_seen():
    reader = having_seen([1, 2], [1, 2], [1, 2])
    assert filled(by_age(), [module("new", "latest", 3)], reader) == [[1, 2, 3]]


def test_a_small_site_fills_its_page_even_when_all_was_seen_many_times():
    reader = having_seen(*[list(range(1, 9))] * 10)
    assert filled(by_age(8), [module("a"), module("b")], reader) == [[1, 2, 3, 4, 5], [6, 7, 8]]
