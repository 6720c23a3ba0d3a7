"""The figures of layouts' modules."""

from newsrec.base import clock
from newsrec.reports.periods import Period
from newsrec.reports.receipt import receipt_for
from newsrec.reports.site import figures
from newsrec_core.catalogue import Catalogue
from newsrec_core.time import MINUTE
from tests.pages.home_page import RAIL, TOP, HomePage
from tests.reports.asking import table
from tests.web.desk.staff import number_of


def counts(by):
    """Returns each place's servings, impressions and clicks."""
    return table(by, "served", "seen", "clicks")


def test_a_layout_is_one_page_with_figures_by_module_and_surface(site, roll_up):
    site.stock(10)
    page = HomePage(site, "ann")
    site.page("bob", "hot", limit=4)
    page.report("impression", *page.ids["top"], page.ids["top"][0])
    page.report("impression", *page.ids["top"])
    page.report("read", page.ids["rail"][0])
    page.report("read", page.ids["rail"][0], position=4, dwell_seconds=20)
    roll_up()
    assert counts("module") == {"top": (3, 3, 0), "rail": (2, 0, 1), None: (4, 0, 0)}
    assert counts("surface") == {None: (7, 3, 0), "side": (2, 0, 1)}
    total, _ = figures(Period.hours(2, clock.now()), Catalogue(), clock.now())
    assert (total.pages, total.click_rate) == (2, 1 / 9)


def test_a_read_is_credited_to_the_page_that_it_names_or_else_the_latest(site, roll_up, pass_time):
    a, b = site.stock(2)
    first = HomePage(site, "ann", TOP)
    pass_time(MINUTE)
    HomePage(site, "ann", RAIL)
    first.report("read", a)
    site.send(("ann", b, "read"))
    first.report("read", a, b, reader_id="bob")
    roll_up()
    assert counts("module") == {"top": (2, 0, 1), "rail": (2, 0, 1)}


def test_a_return_to_an_updated_article_is_another_click(site, roll_up, pass_time):
    site.stock(1, "live", kind="live")
    HomePage(site, "ann", TOP).report("read", "live000")
    pass_time(MINUTE)
    site.publish("live000", kind="live", updated_at=clock.now())
    site.settle()
    again = HomePage(site, "ann", TOP)
    again.report("read", "live000")
    again.report("read", "live000", dwell_seconds=30)
    roll_up()
    assert counts("module") == {"top": (2, 0, 2)}


def test_a_receipt_names_the_modules_list_and_surface_and_each_reader_once(site, roll_up):
    [a] = site.stock(1)
    HomePage(site, "ann", RAIL)
    roll_up()
    HomePage(site, "ann", RAIL)
    site.settle()
    receipt = receipt_for(number_of(a))
    assert [(each.page, each.surface, each.served) for each in receipt.surfaces] == [
        ("latest", "side", 2)
    ]
    assert (receipt.served_to, receipt.seen_by, receipt.complete) == (1, 0, True)
