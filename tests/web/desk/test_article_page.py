"""An article's own page, its copies, its story and its receipt."""

import pytest

from newsrec.base import clock
from newsrec.pages.unlogged import SAVED_EVERY, UnloggedServings
from newsrec.reports.receipt import receipt_for
from newsrec_core.time import HOUR
from tests.text.prose import prose
from tests.web.desk.staff import last_change, number_of, words_of

WIRE = prose(1, length=300)


def test_it_shows_the_hot_values_parts_the_funnel_and_the_audience(site, eve, roll_up):
    [a] = site.stock(1, hours_old=36, category="City", keywords=["tram"])
    [other] = site.stock(1, "b")
    for reader, gender in (("ann", "female"), ("bea", "female"), ("cy", "male"), ("di", None)):
        site.profile(reader, gender=gender, age=30)
        site.page(reader)
        site.send((reader, a, "impression"))
    site.send(*((reader, a, "read") for reader in ("ann", "ann", "bea", "cy")))
    site.send(("ann", a, "like"), ("bea", a, "like"), ("cy", a, "collect"))
    roll_up()

    answer = eve.get(f"articles/{number_of(a)}/")
    shown = answer.context
    assert [part.value for part in shown["hot"].parts] == pytest.approx([3, 12, 3])
    assert shown["hot"].value == pytest.approx(12, abs=0.01)
    assert shown["totals"] == {"Served": 4, "Seen": 4, "Read": 3}
    # One man alone would be given away.
    assert [each[:2] for each in shown["audience"]] == [("female, 23 or over", 2), ("", 1)]
    assert [row.article.id for row in shown["related"]] == [other]
    assert "Section City" in words_of(answer)


@pytest.mark.parametrize("parted", ["first", "third"])
def test_an_editor_parts_copies_for_good(site, eve, parted):
    for name in ("first", "second", "third"):
        site.publish(name, title="Wire", body=WIRE)
    site.settle()
    assert len(site.ids("ann", peek="true")) == 1
    eve.post(f"articles/{number_of(parted)}/regroup/", bond="copy_of")
    assert last_change()[2] == {"copies": []}
    site.publish(parted, title="Wire", body=WIRE + " Updated.")
    site.settle()
    page = site.ids("ann")
    assert len(page) == 2
    assert parted in page


def test_an_editor_joins_copies_and_stories(site, eve):
    a, b, c = site.stock(3)
    path = f"articles/{number_of(a)}/"
    eve.post(f"{path}regroup/", bond="copy_of", other=b)
    eve.post(f"{path}regroup/", bond="story", other=c)
    site.settle()
    shown = eve.get(path).context
    assert [[row.article.id for row in shown[group]["rows"]] for group in ("copies", "story")] == [
        [b],
        [c],
    ]
    assert len(site.ids("ann")) == 2
    assert "No article has this id" in words_of(
        eve.post(f"{path}regroup/", bond="story", other="?")
    )


@pytest.mark.slow
def test_a_withdrawal_gives_a_receipt_that_is_current(site, eve, roll_up, pass_time):
    [a] = site.stock(1)
    site.page("ann", surface="home")
    site.page("bob", surface="home")
    site.send(("ann", a, "impression"), ("ann", a, "read"), ("bob", a, "impression"))
    roll_up()
    pass_time(HOUR)
    later = clock.now()
    site.page("bob", surface="home")  # which starts over
    site.page("cy", "hot")
    site.settle()

    answer = eve.changes("withdraw", a)
    receipt = answer.context["receipt"]
    assert (receipt.served_to, receipt.seen_by, receipt.read_by) == (3, 2, 1)
    served = {each[:2]: each.served for each in receipt.surfaces}
    assert served == {("hot", ""): 1, ("recommended", "home"): 3}
    assert all(later <= each.last_served_at <= clock.now() for each in receipt.surfaces)
    assert "by eve" in words_of(answer)
    roll_up()
    assert receipt_for(number_of(a)) == receipt


def test_unlogged_showings_are_saved_in_turn_but_at_once_on_withdrawal(site, pass_time):
    kept, withdrawn = map(number_of, site.stock(2))
    unlogged = UnloggedServings()
    unlogged.note("hot", "widget:sidebar", [kept, withdrawn])
    site.http.delete("/articles/a001")
    site.settle()

    def surfaces(article):
        unlogged.save(site.state.site_cache.snapshot.catalogue)
        return [each[:2] for each in receipt_for(article).surfaces]

    assert (surfaces(kept), surfaces(withdrawn)) == ([], [("hot", "widget")])
    pass_time(SAVED_EVERY)
    assert surfaces(kept) == [("hot", "widget")]


def test_it_says_so_until_its_events_are_summed_up(site, eve, roll_up):
    [a] = site.stock(1)
    site.send(("ann", a, "read"))
    assert "still being summed up" in eve.reads(f"articles/{number_of(a)}/")
    roll_up()
    assert "still being summed up" not in eve.reads(f"articles/{number_of(a)}/")


@pytest.mark.slow
def test_each_withdrawal_keeps_the_receipt_of_its_own_time(site, eve, roll_up, pass_time):
    [a] = site.stock(1)
    path = f"articles/{number_of(a)}/receipt/"
    site.page("ann", surface="home")
    site.settle()
    first = eve.changes("withdraw", a).context
    pass_time(HOUR)
    assert "Receipt" in words_of(eve.changes("restore", a))
    site.settle()
    site.page("bob", surface="home")
    site.send(("bob", a, "read"))
    site.settle()
    roll_up()
    assert eve.get(path).context["receipt"] == first["receipt"]
    site.http.delete(f"/articles/{a}")
    site.publish(a)
    second = eve.get(path)
    assert (second.context["receipt"].served_to, second.context["receipt"].read_by) == (2, 1)
    assert "by eve" not in words_of(second)
    earlier = eve.get(path, of=first["withdrawal"].withdrawn_at)
    assert earlier.context["receipt"] == first["receipt"]
    assert "by eve Restored" in words_of(earlier)
    assert "after the withdrawal" not in words_of(earlier)
    assert eve.get(path, of="x").status_code == 404
