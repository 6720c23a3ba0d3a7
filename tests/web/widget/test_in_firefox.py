"""The widget in a stock Firefox, which Mozilla's Marionette drives."""

import pytest
from marionette_driver.marionette import Marionette

from tests.support.processes import eventually
from tests.web.widget import hard_pages
from tests.web.widget.stage import Publisher
from tests.web.widget.visitors import logged_events, logged_pages

PICKS = """() => [...document.querySelectorAll(".newsrec")]
    .flatMap((box) => [...(box.shadowRoot?.querySelectorAll("li a") ?? [])])"""


@pytest.fixture
def firefox(firefox_program, tmp_path):
    log = str(tmp_path / "firefox.log")
    firefox = Marionette(
        bin=firefox_program, port=0, headless=True, gecko_log=log, workspace=str(tmp_path)
    )
    try:
        firefox.start_session()
        yield firefox
    finally:
        firefox.instance.close(clean=True)
        firefox.cleanup()


@pytest.mark.browser
def test_picks_are_drawn_seen_read_and_erased(site, configure, firefox):
    def run(function):
        return firefox.execute_script(f"return ({function})()", sandbox=None)

    def visit(content, picks, **page):
        publisher.paper.add_page("/", content, **page)
        firefox.navigate(publisher.origin)
        eventually(lambda: len(run(PICKS)) == picks)

    with Publisher().running(site, configure) as publisher:
        hard_pages.publish_in_two_directions(site)
        visit(publisher.tag('data-language="ar,en"'), 2, **hard_pages.RIGHT_TO_LEFT)
        assert run(hard_pages.DRAWN) == hard_pages.AS_DRAWN

        hard_pages.publish_many(site)
        visit(hard_pages.content(publisher), hard_pages.PICKS, css=hard_pages.CSS)
        assert (run(hard_pages.FAULTS), publisher.layouts()) == ([], ["GET", "GET"])

        publisher.stock(site, ["tram"])
        publisher.paper.add_page("/tram", publisher.tag('data-list="none"'))
        visit(publisher.tag('data-category="city" data-consent="granted"'), 1)
        eventually(lambda: ("impression", "tram") in logged_events("type", "article_id"))
        run(PICKS)[0].click()
        [page] = logged_pages()
        eventually(lambda: ("read", page.request_id) in logged_events("type", "request_id"))
        eventually(lambda: firefox.get_url().endswith("/tram"))
        run("() => void (window.newsrecConsent ||= []).push(false)")
        eventually(lambda: (logged_pages(), run("() => localStorage.length")) == ([], 0))
        firefox.navigate("about:blank")
