import numpy as np
import pytest

from exposure.concentration import spread_of
from newsrec_core.arrays import numbers
from newsrec_core.time import DAY


def test_a_spread_counts_articles_and_how_unequal_their_shares_are():
    spread = spread_of(np.array([0, 10, 0, *[1] * 10]), new=numbers([1, 2]))
    assert spread == (11, 0.5, pytest.approx(400 / 110), pytest.approx(0.95))


def test_the_night_tracks_coverage_and_says_when_pages_have_narrowed(site, pass_time):
    ids = site.stock(80)
    site.page("ann", limit=40)
    site.send(*(("ann", id, "read") for id in ids[:4]))
    usual = site.run("job", "coverage")
    assert usual.endswith("40 articles, and 50% of the new ones; ten took 25% of the slots\n")
    pass_time(2 * DAY)
    site.page("bob", limit=5)
    assert "feedback loop" in site.run("job", "coverage")
    _, first, second = (line.split("\t")[1:] for line in site.run("coverage").splitlines())
    assert first == ["1", "40", "50%", "25%", "40", "4"]
    assert second == ["1", "5", "0%", "100%", "5", "0"]
