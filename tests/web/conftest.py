import runpy
from importlib.util import find_spec

import pytest

from newsrec.config import config
from newsrec.runtime.site import Site as Application
from tests.web.browsing import DESKTOP, Tab
from tests.web.readers import Reader
from tests.widget.hosting import serving

_BY_PREFIX = ("FORCE_SCRIPT_NAME", "STATIC_URL", "CSRF_COOKIE_PATH", "SESSION_COOKIE_PATH")


@pytest.fixture(autouse=True)
def quick_settings(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    settings.WHITENOISE_AUTOREFRESH = True  # or each new client would list every static file


@pytest.fixture
def ann(site):
    return Reader()


@pytest.fixture
def new_tab(site, browser, configure, settings):
    """`new_tab(**PHONE)` is a browser with no cookies, and the app under /news."""
    with serving(lambda *request: application(*request)) as server:
        configure(public_url=f"{server.origin}/news")
        derived = runpy.run_path(find_spec("newsrec.settings").origin)
        for name in _BY_PREFIX:
            setattr(settings, name, derived[name])
        application = Application(config())
        yield lambda **device: Tab(browser, config().address, **DESKTOP | device)
        for context in browser.contexts:
            context.close()
