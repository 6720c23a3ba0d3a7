import pytest

from newsrec.articles import publishing
from tests.experiments.running import arms, by_arm, start, step
from tests.support.fixtures import Site

HELD = arms(control={"held_back": True})


def held_among(unit, ids):
    held = {id for id in ids if Site.current.state.site_cache.registry.holds_back(unit, id)}
    assert 0 < len(held) < len(ids)
    return held


@pytest.mark.parametrize("unit", ["article", "author"])
def test_what_is_held_back_is_recommended_to_nobody_and_still_measured(site, unit):
    def publish(numbers):
        publishing.publish([{"id": f"a{n}", "title": f"a{n}", "author": f"W{n}"} for n in numbers])
        site.settle()

    publish(range(20))
    start(site, unit=unit, arms=HELD)
    publish(range(20, 40))
    id_of = {f"a{n}" if unit == "article" else f"author:w{n}": f"a{n}" for n in range(40)}
    held = {id_of[id] for id in held_among(unit, id_of)}
    shown = set(id_of.values()) - held
    one, hidden = min(shown), min(held)
    assert set(site.ids("ann", limit=99)) == set(site.ids("bob", "hot", limit=99)) == shown
    assert {each["id"] for each in site.get(f"/articles/{one}/related", limit=99)["items"]} < shown
    assert "experiment" in site.get(f"/readers/cat/why/{hidden}")["reason"]

    assert by_arm(site)["control"]["readers"] == len(held)
    site.send(
        ("ann", one, "read"), ("bob", one, "read"), ("bob", one, "read"), ("bob", hidden, "read")
    )
    reads = {name: arm["reads"]["value"] for name, arm in by_arm(site).items()}
    assert reads == {"control": 1 / len(held), "new": 2 / len(shown)}
    step(site, "stop")
    assert len(site.ids("dan", limit=99)) == 40


@pytest.mark.slow
def test_an_account_that_is_held_back_is_suggested_to_nobody(site):
    ids = [f"c{number}" for number in range(30)]
    for pair in ("ann/follows/bob", *(f"bob/follows/{id}" for id in ids)):
        site.http.put(f"/readers/{pair}").raise_for_status()
    start(site, unit="account", arms=HELD)
    held = held_among("account", ids)
    suggested = {each["id"] for each in site.get("/readers/ann/who-to-follow", limit=99)["items"]}
    assert suggested == set(ids) - held
    by_arm(site)
    site.http.put(f"/readers/ann/follows/{min(suggested)}").raise_for_status()
    site.send((min(suggested), "a", "read"))
    control, new = by_arm(site).values()
    assert (control["follows"]["value"], control["readers"] + new["readers"]) == (0, 31)
    assert new["follows"]["value"] == new["reads"]["value"] == 1 / new["readers"]


def test_dislikes_of_what_is_shown_pause_nothing(site):
    site.stock(200)
    start(site, unit="article", arms=HELD)
    site.send(*(("ann", id, "dislike") for id in site.ids("ann", limit=80)))
    shown = by_arm(site)["new"]
    assert (shown["dislikes"]["low"] > 0.25, shown["paused_for"]) == (True, None)
