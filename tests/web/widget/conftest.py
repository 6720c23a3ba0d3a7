import pytest

from newsrec.base import clock
from newsrec_core.time import MINUTE
from tests.web.widget.stage import Stage
from tests.web.widget.visitors import ORIGIN


@pytest.fixture(autouse=True)
def quick_settings(settings):
    settings.WHITENOISE_AUTOREFRESH = True  # or each new visitor would list every static file


@pytest.fixture
def public_key(site):
    """`public_key("--rate-limit", 5)` makes one for the publisher's origin."""

    def create(*options):
        command = ("key", "create", "paper", "--role", "public", "--origin", ORIGIN, *options)
        return site.run(*command).splitlines()[-1]

    return create


@pytest.fixture
def key(public_key):
    return public_key()


@pytest.fixture
def still_clock(monkeypatch):
    """The clock stands 15 seconds into the next minute."""
    time = (clock.now() // MINUTE + 1) * MINUTE + 15_000
    monkeypatch.setattr(clock, "now", lambda: time)


@pytest.fixture
def stage(site, browser, configure):
    with Stage(browser).running(site, configure) as stage:
        yield stage
        stage.tab.close()


@pytest.fixture
def newsroom(site, stage):
    stage.stock(site)
