"""Back finds a reader's own list, and never the pages of one who has left the browser."""

from contextlib import suppress

import pytest
from django.contrib.auth.models import User
from playwright.sync_api import Error, expect

from newsrec.base.config import config
from tests.support.processes import eventually
from tests.web.app.browsing import DESKTOP, Tab, served_under_a_prefix
from tests.web.app.readers import PASSWORD
from tests.web.widget.tabs import set_hidden

PLAIN_HOST = "news.test"  # unlike on 127.0.0.1, browsers ignore Clear-Site-Data here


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
