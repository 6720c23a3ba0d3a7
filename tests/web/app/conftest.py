import pytest

from newsrec.base.config import config
from tests.web.app.browsing import DESKTOP, Tab, served_under_a_prefix
from tests.web.app.readers import Reader


@pytest.fixture
def ann(site):
    return Reader()


@pytest.fixture
def new_tab(site, browser, configure, settings):
    """`new_tab(**PHONE)` is a browser with no cookies, and the app under /news."""
    with served_under_a_prefix(configure, settings):
        yield lambda **device: Tab(browser, config().address, **DESKTOP | device)
        for context in browser.contexts:
            context.close()


@pytest.fixture
def regular(site, pass_time, configure):
    from tests.web.app.regulars import regular_reader  # only once Django is set up

    return regular_reader(site, pass_time, configure)
