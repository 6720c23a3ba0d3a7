"""newsrec under a path prefix, a paper that embeds it, and a visitor's tab."""

from contextlib import contextmanager
from urllib.parse import urlencode

from tests.support.application import current_application
from tests.web.widget.hosting import WATCH, Paper, serving
from tests.web.widget.tabs import paint, run_clock, set_hidden

_INSERT = """(url) => new Promise((onload) => {
    const policy = trustedTypes.createPolicy("manager", { createScriptURL: (url) => url });
    const fields = { async: false, src: policy.createScriptURL(url), onload };
    document.body.append(Object.assign(document.createElement("script"), fields));
}).then(() => {})"""
_INSERT_HTML = """(html) => {
    trustedTypes.createPolicy("default", { createHTML: String, createScript: String });
    document.body.append(document.createRange().createContextualFragment(html));
}"""


class Publisher:
    """The two servers, and the line that the paper was given to paste."""

    def __init__(self):
        self.hold = lambda path: None  # called on the server's thread, before each answer
        self.requests = []

    @contextmanager
    def running(self, site, configure):
        with serving(self.answer) as self.server:
            self.paper = Paper(self.server.origin)
            with serving(self.paper) as paper:
                self.origin = paper.origin
                configure(public_url=f"{self.server.origin}/recs")
                command = ("key", "create", "paper", "--role", "public", "--origin", paper.origin)
                self.line, self.key = site.run(*command).splitlines()
                yield self

    def answer(self, environ, start_response):
        self.requests.append(f"{environ['REQUEST_METHOD']} {environ['PATH_INFO'].split('/')[-1]}")
        self.hold(environ["PATH_INFO"])
        return current_application()(environ, start_response)

    def layouts(self):
        """Returns the methods of the requests for layouts since this was last asked."""
        made, self.requests = self.requests, []
        return [request.split()[0] for request in made if request.endswith("layout")]

    def script_url(self, **options):
        return f"{self.server.origin}/recs/api/v1/widget.js?{urlencode(options)}".rstrip("?")

    def tag(self, options=""):
        return self.line.replace(" async", f" {options} async")

    def bare_tag(self, options=""):
        return f'<script async src="{self.script_url()}" data-key="{self.key}" {options}></script>'

    def stock(self, site, names=("tram", "ferry", "bridge", "tunnel", "harbour")):
        for name in names:
            fields = {"image_url": "/picture.svg", "summary": f"All about the {name}."}
            site.publish(name, url=f"{self.origin}/{name}", category="city", **fields)
        site.settle()


class Stage(Publisher):
    def __init__(self, browser):
        super().__init__()
        self.tab = browser.new_page(viewport={"width": 900, "height": 700})
        self.tab.add_init_script(WATCH)
        self.picks = self.tab.get_by_role("listitem")
        self.warnings = []
        self.tab.on(
            "console", lambda said: said.type == "warning" and self.warnings.append(said.text)
        )

    def open(self, content, path="/", wait_until="load", **page):
        self.paper.add_page(path, content, **page)
        self.tab.goto(self.origin + path, wait_until=wait_until)

    def consent(self, given):
        self.tab.evaluate("given => (window.newsrecConsent ||= []).push(given)", given)

    def sign_in(self, token):
        self.tab.evaluate("token => (window.newsrecToken ||= []).push(token)", token)

    def insert(self, html):
        self.tab.evaluate(_INSERT_HTML, html)

    def insert_as_tag_manager(self, **options):
        """Google's puts a new script at the end of the body, with only the tag's URL and id."""
        self.tab.evaluate(_INSERT, self.script_url(**options))

    def titles(self, selector="body"):
        return self.tab.locator(selector).locator("[part=title]").all_inner_texts()

    def answer_to(self, words):
        return self.tab.expect_response(lambda answer: words in (answer.request.post_data or ""))

    def stored(self):
        state = self.tab.context.storage_state(indexed_db=True)
        kept = [item["value"] for origin in state["origins"] for item in origin["localStorage"]]
        return kept + state["cookies"] + self.tab.evaluate("Object.values(sessionStorage)")

    def paint(self):
        paint(self.tab)

    def harm(self):
        self.paint()
        return self.tab.evaluate("harm")

    def hide_for(self, milliseconds):
        set_hidden(self.tab, True)
        self.run_clock(milliseconds)
        set_hidden(self.tab, False)

    def run_clock(self, milliseconds):
        run_clock(self.tab, milliseconds)
