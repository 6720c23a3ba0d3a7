"""The requests of each way in to a site's pages, each from many different readers."""

import json
import random
from collections.abc import Callable
from functools import cached_property
from urllib.parse import quote, urlencode
from uuid import uuid4

import httpx

from benchmarks.load import Request
from benchmarks.loaded import Loaded
from benchmarks.traffic import made_up_article

ORIGIN = "https://paper.example"
BROWSER = {
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
    "Accept-Language": "en",
}
HOME_PAGE = [
    {"name": "lead", "list": "recommended", "limit": 4},
    {"name": "for you", "list": "recommended", "limit": 8},
    {"name": "most read", "list": "hot", "limit": 6},
]
_BELOW_AN_ARTICLE = [{"name": "recommended", "list": "recommended", "limit": 4}]
_NEWCOMERS, _NEW_ARTICLES = 20_000, 2000
_NO_LIMIT = 10**9  # requests are counted all the same


class WaysIn:
    def __init__(self, site: Loaded, readers: int) -> None:
        self._site = site
        self._readers = [quote(id, "") for id in site.readers[:readers]]
        self._articles = random.Random(0).choices(site.articles, k=readers)
        self._server = {"Authorization": f"Bearer {site.key}"}
        self._browser = BROWSER | {"Origin": ORIGIN}

    def by_name(self) -> dict[str, Callable[[], list[Request]]]:
        return {
            "recommended": lambda: self.pages("recommended"),
            "hot": lambda: self.pages("hot"),
            "related": self.related,
            "newcomer": self.of_newcomers,
            "layout": lambda: self.pages("layout", {"modules": HOME_PAGE}),
            "token": self.by_token,
            "widget": self.widget_picks,
            "widget-script": self.widget_layouts,
            "widget-shared": self.shared_layouts,
            "report": lambda: [Request("/api/v1/reports?by=category", self._server)],
        }

    def pages(self, route: str, body: object = None) -> list[Request]:
        paths = (f"/api/v1/readers/{reader}/{route}" for reader in self._readers)
        return [Request(path, self._server, body) for path in paths]

    def related(self) -> list[Request]:
        paths = (f"/api/v1/articles/{quote(id, '')}/related" for id in self._articles)
        return [Request(path, self._server) for path in paths]

    def of_newcomers(self) -> list[Request]:
        """Returns first pages of readers whom the site has never met, enough for one round."""
        paths = (f"/api/v1/readers/{uuid4()}/recommended" for _ in range(_NEWCOMERS))
        return [Request(path, self._server) for path in paths]

    def new_articles(self) -> list[Request]:
        made = (made_up_article() for _ in range(_NEW_ARTICLES))
        return [Request(f"/api/v1/articles/{uuid4()}", self._server, each, "PUT") for each in made]

    def by_token(self) -> list[Request]:
        return [
            Request(page.path, {"Authorization": f"Bearer {token}"})
            for page, token in zip(self.pages("recommended"), self._tokens, strict=True)
        ]

    def widget_picks(self) -> list[Request]:
        path = f"{self._widget('picks')}&limit=4"
        return [Request(path, self._browser, {"reader": each}) for each in self._passes]

    def widget_layouts(self) -> list[Request]:
        """Returns what the widget's script sends from an article's page, with consent."""
        return [
            Request(self._widget("layout"), self._browser, _page(id) | {"reader": reader})
            for reader, id in zip(self._passes, self._articles, strict=False)
        ]

    def shared_layouts(self) -> list[Request]:
        """Returns what the script sends without consent, where no cache answers first."""
        pages = (_page(id) | {"modules": json.dumps(_BELOW_AN_ARTICLE)} for id in self._articles)
        return [Request(f"{self._widget('layout')}&{urlencode(p)}", self._browser) for p in pages]

    def _widget(self, route: str) -> str:
        return f"/api/v1/widget/{route}?key={self._public_key}"

    @cached_property
    def _public_key(self) -> str:
        limits = ("--rate-limit", _NO_LIMIT, "--visitor-rate-limit", _NO_LIMIT - 1)
        name = f"widget-{self._site.running.process.pid}"
        public = ("key", "create", name, "--role", "public", "--origin", ORIGIN, *limits)
        return self._site.installation.run(*public).stdout.split()[-1]

    @cached_property
    def _tokens(self) -> list[str]:
        return [each["token"] for each in self._answers(self.pages("token", {}))]

    @cached_property
    def _passes(self) -> list[str]:
        """Returns the passes of visitors who have each read up to four articles."""
        asking = [Request(self._widget("pass"), self._browser, {})] * len(self._readers)
        passes, draws = [each["reader"] for each in self._answers(asking)], random.Random(0)
        reports = []
        for reader in passes:
            read = draws.choices(self._site.articles, k=draws.randint(1, 4))
            events = [{"type": "read", "article_id": id} for id in read]
            body = {"reader": reader, "events": events}
            reports.append(Request(self._widget("events"), self._browser, body))
        self._answers(reports)
        return passes

    def _answers(self, posts: list[Request]) -> list[dict]:
        with httpx.Client(base_url=self._site.running.url, timeout=60) as http:
            sent = (http.post(path, headers=headers, json=body) for path, headers, body, _ in posts)
            return [answer.raise_for_status().json() for answer in sent]


def _page(article_id: str) -> dict[str, object]:
    url = f"{ORIGIN}/{quote(article_id, '')}"
    return {"article_id": article_id, "url": url, "locale": "en", "modules": _BELOW_AN_ARTICLE}
