"""A must-know story's reach, where pages are layouts."""

from newsrec.base import clock
from newsrec.rules.pacing import pace
from tests.pages.home_page import RAIL, TOP, HomePage

STORM = {"action": "must_know", "articles": ["storm000"], "reach": 1, "ends_at": "2099-01-01"}


def progress(site):
    pace(clock.now())
    return tuple(site.get("/rules/storm")["progress"].values())


def test_a_layout_makes_a_reader_active_and_reaches_them_only_once_it_is_seen(site):
    site.stock(1, "storm")
    site.http.put("/rules/storm", json=STORM | {"modules": ["top"]}).raise_for_status()
    site.settle()
    *_, reloaded = (HomePage(site, "ann") for _ in range(3))
    HomePage(site, "bob", RAIL, TOP | {"name": "other"})
    assert (reloaded.ids["top"], progress(site)) == (["storm000"], (1, 0))
    reloaded.report("impression", "storm000")
    assert progress(site) == (1, 1)
