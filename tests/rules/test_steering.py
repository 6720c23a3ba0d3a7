"""What rules do in the engine, with no store."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exposure.served import with_page
from newsrec import engine
from newsrec_core.arrays import numbers
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Profile, Reader
from newsrec_core.rule import Rule, Scope
from newsrec_core.snapshot import RankedList
from ranking.steering import MUST_KNOW, PIN
from tests.ranking.scenes import NOW, acts, signals, site

STRANGER = Reader("stranger")


def town(count=200, **facts):
    """Articles 1 to 12 are read, the first most."""
    snapshot = site(count, **facts)
    snapshot.counters.add(signals([[n] for n in range(1, 13) for _ in range(2 * (13 - n))]))
    popular = numbers(range(1, 13))
    return replace(snapshot, hot=RankedList.of(popular, 13.0 - popular))


def rule(action, *articles, **more):
    return Rule(action, action, tuple(map(str, articles)), **more)


def personal(query, snapshot, policy):
    return engine.recommend(query, snapshot, policy)[0]


def slate(snapshot, *rules, page=personal, reader=STRANGER, **asked):
    return page(Query(reader, NOW, **asked), snapshot, Policy(rules=rules, longest_run=0))


@pytest.fixture(params=[personal, engine.hot_page, engine.hot_list])
def page(request):
    """The articles on each kind of page, under some rules."""
    snapshot = town(tags=lambda n: ("Odd",) * (n % 2), publisher=lambda n: f"P{n}")
    return lambda *rules, **asked: slate(snapshot, *rules, page=request.param, **asked).articles


def test_a_pin_takes_its_position_or_the_last_of_a_short_page(page):
    plain = page()
    assert page(rule("pin", 150)) == [150, *plain[:9]]
    assert page(rule("pin", 150, 140, position=3)) == [*plain[:2], 150, 140, *plain[2:8]]
    assert page(rule("pin", plain[0], position=3))[:3] == [*plain[1:3], plain[0]]
    assert page(rule("pin", 150, position=50), limit=4) == [*plain[:3], 150]


def test_the_latest_pin_wins_a_position(page):
    assert page(rule("pin", 150), rule("pin", 140))[:2] == [150, 140]


def test_a_pinned_label_takes_one_slot(page):
    assert page(rule("pin", labels=(("publisher", "p150"),), position=2))[1] == 150
    best = next(article for article in page() if article % 2)
    pinned = page(rule("pin", labels=(("tag", "odd"),), position=5))
    assert (pinned[4], sorted(pinned)) == (best, sorted(page()))


def test_exclusion_beats_every_other_rule_and_the_page_stays_full(page):
    others = (rule(action, 1, 151) for action in ("pin", "boost", "must_know"))
    shown = page(*others, rule("exclude", labels=(("tag", "odd"),)))
    assert [article % 2 for article in shown] == [0] * 10


def test_a_boost_lifts_even_what_no_source_recalled(page):
    assert 150 not in page()
    assert 150 in page(rule("boost", 150, factor=1.1))
    assert page(rule("boost", 150, factor=10))[0] == 150
    ninth = page()[8]
    assert page(rule("boost", labels=(("publisher", f"p{ninth}"),), factor=2)).index(ninth) < 8


def test_a_burial_lowers_and_at_the_very_end_still_fills_a_page(page):
    first = page()[0]
    assert page(rule("bury", first, factor=0.8)).index(first) > 0
    assert 1 not in page(rule("bury", 1, factor=0), limit=100)
    few = {"labels": {"publisher": frozenset({"p1", "p2", "p150"})}}
    assert page(rule("bury", 1, factor=0), **few) == [2, 150, 1]
    assert page(rule("bury", 1, factor=0), rule("pin", 1))[0] == 1


@pytest.mark.parametrize(
    ("limits", "acts_on_it"),
    [
        ({"scope": Scope(groups=("female",), regions=("north",), surfaces=("widget",))}, True),
        ({"scope": Scope(groups=("female, 23 or over", "male"))}, False),
        ({"scope": Scope(regions=("south",))}, False),
        ({"scope": Scope(surfaces=("widget:footer",))}, False),
        ({"scope": Scope(lists=("hot",))}, False),
        ({"starts_at": NOW, "ends_at": NOW + 1}, True),
        ({"starts_at": NOW + 1}, False),
        ({"ends_at": NOW}, False),
    ],
)
def test_a_rule_acts_only_within_its_scope_and_time(limits, acts_on_it):
    reader = Reader("ann", Profile(20, "female", "North"))
    shown = slate(town(), rule("pin", 150, **limits), reader=reader, surface="widget:Sidebar")
    assert (shown.picks[0][:2] == (150, PIN)) == acts_on_it


def test_a_must_know_story_gets_a_slot_only_at_its_price_and_only_once():
    snapshot, story = town(), rule("must_know", 150, 151, position=3)
    assert slate(snapshot, story).picks[2][:2] == (150, MUST_KNOW)
    assert 151 not in slate(snapshot, story).articles
    assert slate(snapshot, replace(story, price=0.5)).articles[2] == 150
    assert slate(snapshot, replace(story, price=0.001)) == slate(snapshot)
    assert 150 not in slate(snapshot, story, reader=Reader("ann", acts=acts([151]))).articles
    assert 150 not in slate(snapshot, story, reader=Reader(""), page=engine.hot_list).articles


def test_a_must_know_story_that_earns_a_place_rises_at_no_price():
    ninth = slate(town()).articles[8]
    assert slate(town(), rule("must_know", ninth, position=3, price=0)).articles[2] == ninth


def test_pacing_leaves_the_policys_version_alone():
    def version(**more):
        return Policy(rules=(rule("must_know", 1, **more),)).version

    assert version(price=0.1) == version(price=0.2) != version(position=2)


ANY_RULE = st.builds(
    Rule,
    name=st.just("any"),
    action=st.sampled_from(["pin", "must_know", "boost", "bury", "exclude"]),
    articles=st.lists(st.integers(1, 32).map(str), max_size=8, unique=True).map(tuple),
    labels=st.sampled_from([(), (), (("category", "c1"),)]),
    position=st.integers(1, 9),
    factor=st.sampled_from([0, 0.1, 50]),
    price=st.sampled_from([0, 0.1, 1]),
)


@pytest.mark.slow
@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(ANY_RULE, max_size=5), st.integers(1, 8))
def test_whatever_the_rules_pages_keep_their_promises(rules, limit):
    facts = {"category": lambda n: f"c{n % 3}", "withdrawn": lambda n: n == 30}
    snapshot = town(30, copy_of=lambda n: 20 * (n == 21), **facts)
    policy, reader = Policy(rules=tuple(rules)), Reader("ann", acts=acts([2]))
    exclusions = [each for each in rules if each.action == "exclude"]
    left = {
        article.copy_of or number
        for number, article in snapshot.catalogue.articles.items()
        if number not in (2, 30) and not any(each.is_about(article) for each in exclusions)
    }
    while left:
        ask = (personal, engine.hot_page)[len(left) % 2]
        shown = ask(Query(reader, NOW, limit=limit), snapshot, policy)
        sets = set(snapshot.catalogue.copy_set[shown.articles].tolist())
        assert not shown.restarted
        assert len(sets) == len(shown.picks) == min(limit, len(left))
        assert sets <= left
        left -= sets
        reader = replace(reader, served=with_page(reader.served, shown.articles, NOW, policy))
