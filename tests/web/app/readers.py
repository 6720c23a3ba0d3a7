"""A reader of the app with JavaScript off: Django's test client, and the pages that it gets."""

from copy import deepcopy
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

from django.test import Client

from newsrec.storage import articles

PASSWORD = "a long walk by the river"
_VOID = {"img", "input", "link", "meta"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()
        self.tree.start("document", {})

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, {name: value or "" for name, value in attributes})
        if tag in _VOID:
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def text_of(element):
    return " ".join("".join(element.itertext()).split())


class Page:
    def __init__(self, response):
        self.response, self.status = response, response.status_code
        parser = _Parser()
        parser.feed(response.text)
        self.root = parser.tree.end("document")
        self.text = text_of(self.root)

    def all(self, path):
        return self.root.findall(f".//{path}")

    def texts(self, path):
        return [text_of(element) for element in self.all(path)]

    def titles(self, group=None):
        """Of the page's list, or of a group beside it. Most tests' titles are their ids."""
        within = f"section[@aria-labelledby='{group}']" if group else "div[@id='list']"
        return self.texts(f"{within}//*[@class='headline']")

    @property
    def reasons(self):
        return dict(
            zip(self.titles(), self.texts("*[@id='list']//*[@class='reason']"), strict=True)
        )

    @property
    def tickets(self):
        return [card.get("data-ticket") for card in self.all("*[@data-ticket]")]

    @property
    def alerts(self):
        return self.texts("section[@aria-labelledby='alerts']/p")

    def link(self, words):
        return next((a.get("href") for a in self.all("a") if text_of(a) == words), None)


class Reader:
    """`Reader(sec_gpc="1")` sends that header with every request."""

    def __init__(self, address="198.51.100.7", **headers):
        self.client = Client(enforce_csrf_checks=True, headers=headers, REMOTE_ADDR=address)

    def open(self, path):
        return self._loaded(self.client.get(path, follow=True))

    def _loaded(self, response):
        page = Page(response)
        for picture in page.all("img[@hidden]"):
            self.client.get(picture.get("src"))
        return page

    def read(self, article_id):
        return self.open(f"/articles/{articles.get(article_id)['number']}")

    def press(self, page, button, **typed):
        """Submit a form by the button that has these words, or this value."""
        [(form, pressed)] = [
            (form, each)
            for form in page.all("form[@method='post']")
            for each in form.iter("button")
            if button in (text_of(each), each.get("value"))
        ]
        sent = [*form.iterfind(".//input[@type='hidden']"), pressed]
        fields = {each.get("name"): each.get("value", "") for each in sent if each.get("name")}
        action = form.get("action", page.response.request["PATH_INFO"])
        return self._loaded(self.client.post(action, fields | typed, follow=True))

    def post(self, path, **fields):
        """As the script does."""
        token = self.client.cookies["csrftoken"].value
        return Page(self.client.post(path, {"csrfmiddlewaretoken": token, **fields}))

    def choose(self, choice):
        return self.press(self.open("/you"), choice)

    def sign_up(self, email="ann@example.com", password=PASSWORD, **more):
        form = self.open("/sign-up")
        return self.press(form, "Create account", email=email, password=password, **more)

    def sign_in(self, email="ann@example.com", password=PASSWORD):
        return self.press(self.open("/sign-in"), "Sign in", email=email, password=password)

    def data(self):
        return self.client.get("/you/download").json()

    @property
    def id(self):
        return self.data()["reader_id"]

    def copy(self):
        """Another browser, with this one's cookies as they are now."""
        other = Reader()
        other.client.cookies = deepcopy(self.client.cookies)
        return other
