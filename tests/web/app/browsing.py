"""The app in Chromium, served under a path prefix."""

import runpy
from contextlib import contextmanager
from importlib.util import find_spec

from playwright.sync_api import expect

from tests.support.application import current_application
from tests.web.widget.hosting import WATCH, serving
from tests.web.widget.tabs import assert_accessible

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
_BY_PREFIX = ("FORCE_SCRIPT_NAME", "STATIC_URL", "CSRF_COOKIE_PATH", "SESSION_COOKIE_PATH")
# A control's target is its label if it is in one, or a box that its style lays over it.
_SMALL_TARGETS = """(controls) => controls.filter((control) => {
  const target = control.closest("label") ?? control;
  const [box, over] = [target.getBoundingClientRect(), getComputedStyle(target, "::after")];
  const size = (side) => Math.round(Math.max(box[side], parseFloat(over[side]) || 0));
  return control.checkVisibility() && Math.min(size("width"), size("height")) < 44;
}).map((control) => control.outerHTML)"""


@contextmanager
def served_under_a_prefix(configure, settings, host="127.0.0.1"):
    with serving(lambda *request: application(*request)) as server:
        configure(public_url=f"http://{host}:{server.server_port}/news")
        derived = runpy.run_path(find_spec("newsrec.settings").origin)
        for name in _BY_PREFIX:
            setattr(settings, name, derived[name])
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, host]
        application = current_application()
        yield


class Tab:
    def __init__(self, browser, home, **device):
        self.home = home
        self.page = browser.new_page(**device)
        self.page.set_default_timeout(20_000)
        self.page.add_init_script(WATCH)
        self.headlines = self.page.locator("#list .headline a")
        self.responses = []
        self.page.on("response", lambda response: self.responses.append(response))

    def open(self, path=""):
        self.page.goto(self.home + path)

    def follow(self, link):
        """By keyboard. A link may be given by its words."""
        if isinstance(link, str):
            link = self.page.get_by_role("link", name=link, exact=True).first
        with self.page.expect_event("load"):
            link.press("Enter")

    def button(self, words):
        return self.page.get_by_role("button", name=words, exact=True)

    def submit(self, words, **typed):
        for name, value in typed.items():
            self.page.locator(f"[name={name}]").fill(value)
        self.follow(self.button(words))

    def shows(self, words):
        expect(self.page.get_by_text(words).first).to_be_visible()

    def titles(self):
        return self.headlines.all_inner_texts()

    def assert_sound(self):
        """No axe violation, script error, breach of policy, small target or sideways scrolling."""
        assert_accessible(self.page)
        # A font that arrives after the first paint may move a line.
        assert [harm for harm in self.page.evaluate("harm") if "layout shift" not in harm] == []
        controls = self.page.locator("a:not(.skip, .body a), button, summary, select, input")
        assert controls.evaluate_all(_SMALL_TARGETS) == []
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width == self.page.viewport_size["width"], self.page.url
