"""Back finds a reader's own list, and never the pages of one who has left the browser."""

from contextlib import suppress

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import Error, expect

from newsrec.base.config import config
from tests.support.processes import eventually
from tests.web.app.browsing import DESKTOP, PHONE, Tab, served_under_a_prefix
from tests.web.app.readers import PASSWORD
from tests.web.widget.tabs import set_hidden
from tests.web.widget.visitors import logged_events, logged_pages

PLAIN_HOST = "news.test"  # unlike on 127.0.0.1, browsers ignore Clear-Site-Data here
_TITLES = "[...document.querySelectorAll('#list .headline')].map((each) => each.textContent)"
_TOP_OF = "[...document.links].find((a) => a.text == '{}').getBoundingClientRect().top"


@pytest.fixture(params=["back/forward cache", "HTTP cache"])
def in_memory(request):
    return request.param == "back/forward cache"


@pytest.fixture
def launch_options(in_memory):
    return {
        "args": [f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1", "--no-proxy-server"],
        "ignore_default_args": ["--disable-back-forward-cache"] if in_memory else [],
    }


class BackButton:
    """Playwright loses track of a page that comes out of memory, so this goes round it."""

    def __init__(self, tab):
        self._session = tab.page.context.new_cdp_session(tab.page)

    def value_of(self, expression):
        with suppress(Error):  # while a page is being replaced
            asked = {"expression": expression, "returnByValue": True}
            return self._session.send("Runtime.evaluate", asked)["result"].get("value")

    def to(self, path):
        """Returns the page's text, once it is loaded and in view."""
        entries = self._session.send("Page.getNavigationHistory")["entries"]
        entry = next(each for each in entries if each["url"].endswith(path))
        self._session.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})
        is_there = f"location.href.endsWith({path!r}) && document.readyState == 'complete'"
        shown = f"{is_there} && document.body.offsetHeight && document.body.innerText"
        return eventually(lambda: self.value_of(shown))


@pytest.mark.parametrize(
    ("host", "has_script", "way_out"),
    [
        ("127.0.0.1", False, "Sign out"),
        (PLAIN_HOST, True, "Erase"),
        (PLAIN_HOST, False, "Sign out"),
    ],
)
def test_back_never_shows_the_former_readers_page(
    site, browser, configure, settings, host, has_script, way_out
):
    site.stock(60)
    with served_under_a_prefix(configure, settings, host):
        tab = Tab(browser, config().address, java_script_enabled=has_script, **DESKTOP)
        back = BackButton(tab)
        tab.open("sign-up")
        tab.submit("Create account", email="ann@example.com", password=PASSWORD)
        tab.open("you?first")
        tab.open("hot")
        if way_out == "Erase":
            tab.open("you/erase")
            tab.submit("Erase everything")
        else:
            tab.open("you")
            tab.submit("Sign out")
        assert "Sign in" in back.to("/hot")
        assert "ann@example.com" not in back.to("/you?first")
        tab.page.context.close()


@pytest.mark.parametrize(("host", "has_script"), [("127.0.0.1", False), (PLAIN_HOST, True)])
def test_back_finds_the_same_list_for_a_reader_who_stays(
    site, browser, configure, settings, in_memory, host, has_script
):
    site.stock(60)
    with served_under_a_prefix(configure, settings, host):
        tab = Tab(browser, config().address, java_script_enabled=has_script, **DESKTOP)
        back, texts = BackButton(tab), {}
        for path in ("?first", "hot"):
            tab.open(path)
            texts[path] = back.value_of("window.isInMemory = true, document.body.innerText")
        tab.follow(tab.headlines.first)
        for path in ("hot", "?first"):
            assert back.to(path) == texts[path]
            assert bool(back.value_of("window.isInMemory")) is in_memory
        tab.page.context.close()


def test_back_finds_the_same_list_at_the_same_place_with_the_present_notes_and_marks(
    site, new_tab, in_memory
):
    site.stock(40)
    tab = new_tab(**PHONE)
    back = BackButton(tab)
    tab.open("articles/1")
    eventually(logged_events)
    site.publish("a000", correction="Six, not nine.")
    site.settle()
    tab.open("?first")
    tab.shows("Six, not nine.")
    tab.headlines.last.scroll_into_view_if_needed()
    expect(tab.headlines).to_have_count(24)
    titles, opened = tab.titles(), tab.headlines.nth(14)
    opened.focus()
    place = back.value_of("window.isInMemory = true, " + _TOP_OF.format(titles[14]))
    tab.follow(opened)
    site.http.delete(f"/articles/{titles[2]}")
    site.publish(titles[3], title="Mended", correction="Wrong name.")
    site.settle()
    served, expected = len(logged_pages()), [*titles[:2], "Mended", *titles[4:]]
    for _ in range(2):
        assert "Six, not nine." not in back.to("?first")
        eventually(lambda: back.value_of(_TITLES) == expected)
        assert back.value_of(_TOP_OF.format(titles[14])) == pytest.approx(place, abs=1)
        assert back.value_of("document.querySelectorAll('.flag').length") == 1
        assert bool(back.value_of("window.isInMemory")) is in_memory
        assert len(logged_pages()) == served
        back.value_of("location.assign('sections')")
        eventually(lambda: back.value_of("document.title.startsWith('Sections')"))


def test_back_finds_saved_without_what_was_unsaved(site, new_tab):
    ids = site.stock(14)
    tab = new_tab(**PHONE)
    back = BackButton(tab)
    tab.open("sections")
    reader = tab.page.request.get(f"{tab.home}you/download").json()["reader_id"]
    site.send(*((reader, id, "collect") for id in ids))
    tab.open("saved")
    tab.headlines.last.scroll_into_view_if_needed()
    expect(tab.headlines).to_have_count(14)
    titles = tab.titles()
    tab.follow(titles.pop(10))
    tab.button("Save").click()
    expect(tab.button("Save")).to_have_attribute("aria-pressed", "false")
    back.to("/saved")
    eventually(lambda: back.value_of(_TITLES) == titles)
    assert back.value_of("scrollY") > 0


@pytest.mark.parametrize("in_memory", [False])
def test_back_to_a_form_shows_the_choices_that_were_saved_meanwhile(site, new_tab):
    """Otherwise the browser puts the old ones back, and saving the form undoes the change."""
    tab = new_tab()
    tab.open("notifications")
    fields = dict(tab.button("Save details").evaluate("({ form }) => [...new FormData(form)]"))
    tab.open("sections")
    del fields["notifications"]
    tab.page.request.post(f"{tab.home}notifications", form=fields | {"timezone": "Asia/Tokyo"})
    tab.page.go_back()
    expect(tab.page.locator("[name=timezone]")).to_have_value("Asia/Tokyo")
    expect(tab.page.locator("[name=notifications]")).not_to_be_checked()

    # A form that is on its way isn't refreshed, since a new token would make a second press new.
    asked = """({ form }) => {
        let count = 0;
        fetch = () => (count++, new Promise(() => {}));
        const returnToTab = () => document.dispatchEvent(new Event("visibilitychange"));
        returnToTab(), form.requestSubmit(), returnToTab();
        return count;
    }"""
    assert tab.button("Save details").evaluate(asked) == 1


@pytest.mark.parametrize("in_memory", [False])
def test_a_former_readers_page_is_loaded_afresh_only_once_it_is_in_view(site, new_tab):
    """A page is hidden as it is left, too, and loading it then would undo the reader's step."""
    tab = new_tab()
    tab.open("sign-up")
    tab.submit("Create account", email="ann@example.com", password=PASSWORD)
    tab.open("you")
    tab.page.evaluate("navigation.addEventListener('navigate', () => (window.isLeaving = true))")
    signing_out = tab.button("Sign out").evaluate("({ form }) => [...new FormData(form)]")
    tab.page.request.post(f"{tab.home}sign-out", form=dict(signing_out))  # as in another tab
    set_hidden(tab.page, True)
    assert tab.page.evaluate("[window.isLeaving, document.body.offsetHeight]") == [None, 0]
    with tab.page.expect_event("load"):
        set_hidden(tab.page, False)
    tab.shows("Sign in")
    expect(tab.page.get_by_text("ann@example.com")).to_have_count(0)


def test_back_never_shows_the_desk_after_signing_out(site, new_tab):
    User.objects.create_superuser("eve", password=PASSWORD)
    tab = new_tab()
    back = BackButton(tab)
    tab.open("desk/")
    tab.page.locator("[name=username]").fill("eve")
    tab.page.locator("[name=password]").fill(PASSWORD)
    tab.follow(tab.page.locator("[name=password]"))
    tab.open("desk/keys/")
    tab.open("desk/jobs/")
    copy = new_tab()
    copy.page.context.add_cookies(tab.page.context.cookies())
    with tab.page.expect_event("load"):
        tab.page.locator("form[action$='logout/']").first.evaluate("form => form.submit()")
    assert "Password" in back.to("desk/keys/")
    copy.open("desk/keys/")
    assert "login" in copy.page.url
