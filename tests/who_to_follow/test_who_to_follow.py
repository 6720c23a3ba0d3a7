"""Who to follow, before a night, after one, and with a day's changes merged in."""

import random
import shutil
from itertools import permutations

import pytest

from newsrec.base import clock
from newsrec.base.config import config
from newsrec.models import SocialAccount, Suggestion
from newsrec.pages.jobs import PORTRAITS
from newsrec.social import changes
from newsrec.social.changes import RelationChange
from newsrec.who_to_follow import learning
from newsrec.who_to_follow.graph import store
from newsrec.who_to_follow.jobs import FOLLOW_MODEL, GRAPH, GRAPH_CHANGES
from newsrec.who_to_follow.ranking import FEATURES
from newsrec_core.time import DAY, HOUR
from tests.social.people import follow, number_of, relate, set_up, suggested, unfollow


def run(job):
    done = job.run()
    assert done.status == "done", done.outcome
    return done.outcome


def load(pairs, stands=True):
    changes.apply([RelationChange(reader, other, stands=stands) for reader, other in pairs])


def sources(site, reader):
    return {item["id"]: item["source"] for item in site.page(reader, "who-to-follow")["items"]}


@pytest.fixture(params=["before any night", "after a night"])
def night(request):
    return lambda: request.param == "after a night" and run(GRAPH)


def test_suggestions_name_their_context_and_more_friends_rank_higher(site, night):
    follow(site, "a>b1", "a>b2", "b1>c", "b2>c", "b1>d", "b1>b2", "b1>a", "fan>a", "x>fan")
    set_up(site, "b1", name="Bea")
    set_up(site, "b2", name="Bo")
    night()
    assert list(suggested(site, "a").items()) == [("c", ["b1", "b2"]), ("d", ["b1"])]
    assert site.page("a", "who-to-follow")["items"][0]["reason"] == "Followed by Bea and Bo"


def test_a_closed_triangle_ranks_above_a_plain_two_hop(site, night):
    follow(site, "a>b", "b>c", "b>d", "d>a")
    night()
    assert list(sources(site, "a").items()) == [("d", "triangles"), ("c", "two_hops")]


def test_a_mutual_friend_counts_for_more_and_so_do_likes_in_common(site):
    follow(site, "a>b1", "a>b2", "a>b3", "b1>c1", "b2>c2", "b3>c3", "b2>a")
    site.send(*((reader, id, "like") for id in site.stock(6) for reader in ("a", "b3")))
    site.settle()
    assert list(suggested(site, "a")) == ["c2", "c1", "c3"]
    run(GRAPH)
    assert list(suggested(site, "a")) == ["c3", "c2", "c1"]


def test_a_block_or_a_mute_acts_at_once_on_the_nights_list_and_can_be_lifted(site):
    follow(site, "a>b", "b>c", "a>e", "e>f")
    run(GRAPH)
    for bar in ("blocks a>c", "blocks c>a", "mutes a>c", "blocks b>a", "mutes a>b"):
        relate(site, *bar.split())
        assert suggested(site, "a") == {"f": ["e"]}, bar
        relate(site, *bar.split(), method="DELETE")
        assert suggested(site, "a") == {"c": ["b"], "f": ["e"]}


def test_contacts_and_similar_accounts_are_suggested_unless_nobody_follows_them(site):
    follow(site, "a>b", "x>b", "y>b", "x>twin", "y>twin", "z>known")
    follow(site, "x>fan", "y>fan", "fan>a")
    relate(site, "contacts", "a>known", "a>lonely")
    run(GRAPH)
    assert sources(site, "a") == {"known": "contacts", "twin": "similar"}


def test_a_newcomer_gets_what_is_popular_in_their_interests_or_region(site):
    follow(site, "x>star", "y>star", "z>star", "north>local", "angler>publisher:Rod & Line")
    [read] = site.stock(1, category="Fishing")
    site.send(("angler", read, "read"), ("keen", read, "read"))
    site.profile("north", region="North")
    site.profile("moved", region="north")
    run(PORTRAITS), run(GRAPH)
    firsts = [next(iter(suggested(site, reader))) for reader in ("stranger", "moved", "keen")]
    assert firsts == ["star", "local", "publisher:rod & line"]
    assert set(sources(site, "stranger").values()) == {"popular"}
    assert "star" not in suggested(site, "x") | suggested(site, "star")


def test_an_ignored_suggestion_rests_and_then_comes_back(site, pass_time):
    follow(site, "a>b", "b>c", "b>d")
    for _ in range(5):
        assert [list(suggested(site, "a", limit=1)) for _ in range(2)] == [["c"], ["c"]]
        assert len(suggested(site, "a", peek=True)) == 2
        pass_time(HOUR)
    assert list(suggested(site, "a")) == ["d"]
    relate(site, "who-to-follow", "a>d", method="DELETE")
    assert suggested(site, "a") == {}
    pass_time(15 * DAY)
    assert list(suggested(site, "a")) == ["c", "d"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_night_and_a_days_changes_agree_with_brute_force(site, seed):
    chance, ids = random.Random(seed), [f"r{number}" for number in range(10)]
    pairs = list(permutations(ids, 2))

    def check():
        for a in ids:
            items = site.page(a, "who-to-follow", limit=100, peek=True)["items"]
            found = {i["id"]: (set(i["context"]), i["source"]) for i in items if i["context"]}
            paths = {c: {b for b in ids if {(a, b), (b, c)} <= follows} for c in ids if c != a}
            assert found == {
                c: (bs, "triangles" if (c, a) in follows else "two_hops")
                for c, bs in paths.items()
                if bs and (a, c) not in follows
            }

    load(sorted(follows := set(chance.sample(pairs, 28))))
    run(GRAPH)
    check()
    for _ in range(2):
        load(ended := chance.sample(sorted(follows), 3), stands=False)
        load(begun := chance.sample(pairs, 4))
        follows = follows.difference(ended).union(begun)
        check()
    run(GRAPH_CHANGES)
    numbers = list(SocialAccount.objects.values_list("pk", flat=True))
    merged = store.closers_of(numbers)
    run(GRAPH)
    assert merged == store.closers_of(numbers) and any(merged.values())


def test_a_merge_finds_a_triangle_that_the_nights_shortlist_had_no_room_for(site):
    load([("a", "b"), *(("b", f"c{number:02}") for number in range(60))])
    run(GRAPH)
    follow(site, "c59>a")
    assert "c59" not in suggested(site, "a", peek=True)
    assert run(GRAPH_CHANGES) == "Triangles, with the day's changes: 1"
    assert next(iter(suggested(site, "a"))) == "c59"
    assert run(GRAPH_CHANGES) == "No follows have changed"


def test_a_merge_that_lacks_the_nights_graph_runs_in_full(site):
    follow(site, "a>b", "b>c")
    run(GRAPH)
    shutil.rmtree(config().home / "graph")
    follow(site, "c>a")
    assert run(GRAPH_CHANGES) == "Triangles, with the day's changes: 1"


def test_a_shortlist_that_is_used_up_is_filled_again(site):
    load([("a", "b"), *(("b", f"c{number:02}") for number in range(60))])
    run(GRAPH)
    load([("b", f"c{number:02}") for number in range(55)], stands=False)
    assert list(suggested(site, "a")) == ["c55", "c56", "c57", "c58", "c59"]


def test_an_unfollowed_account_may_be_suggested_again(site, night):
    follow(site, "a>b", "a>c", "b>c")
    night()
    unfollow(site, "a>c")
    assert suggested(site, "a") == {"c": ["b"]}


def test_a_night_after_the_last_follow_has_ended_leaves_nothing_to_suggest(site):
    follow(site, "a>b")
    unfollow(site, "a>b")
    assert (run(GRAPH), suggested(site, "a")) == ("Follows: 0. Triangles: 0.", {})
    follow(site, "a>b", "b>c", "c>a")
    assert run(GRAPH_CHANGES) == "Triangles, with the day's changes: 1"


def test_with_enough_outcomes_the_learned_ranker_takes_over(site):
    follow(site, "a>b", "b>c", "b>publisher:Echo")
    assert list(suggested(site, "a")) == ["c", "publisher:echo"]
    assert run(FOLLOW_MODEL).startswith("Training needs 500 outcomes")
    shown = list(Suggestion.objects.order_by("position").values("other_id", "position", "features"))
    assert shown[0]["features"].keys() == set(FEATURES)
    reader = number_of("b")
    Suggestion.objects.bulk_create(
        Suggestion(**row, reader_id=reader, time=time, followed_at=time if place else None)
        for time in range(1, learning.FEWEST_OUTCOMES + 1)
        for place, row in enumerate(shown)
    )
    assert run(FOLLOW_MODEL).startswith("The model ranks")
    assert list(suggested(site, "a")) == ["publisher:echo", "c"]
    before = clock.now()
    follow(site, "a>c")
    assert Suggestion.objects.get(other=number_of("c"), followed_at__gte=before).position == 1


def test_the_context_has_every_friend_but_those_whom_the_account_has_blocked(site):
    friends = [f"b{number}" for number in range(25)]
    follow(site, *(f"a>{id}" for id in friends), *(f"{id}>c" for id in friends), "u>v")
    relate(site, "blocks", "c>b0")
    assert set(suggested(site, "a")["c"]) == set(friends[1:])
    assert suggested(site, "u") == {}  # who is no newcomer


def test_asking_does_not_bring_an_erased_reader_back(site):
    follow(site, "a>b", "b>c")
    site.http.delete("/readers/a").raise_for_status()
    assert suggested(site, "a")
    assert site.http.get("/readers/a").status_code == 404
