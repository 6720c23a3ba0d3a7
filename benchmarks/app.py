"""The requests of each of the app's pages, each from many different visitors."""

import html
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, cycle
from urllib.parse import quote, urlencode

import httpx

from benchmarks import loaded, visitors
from benchmarks.load import Request
from benchmarks.ways_in import BROWSER

ACCOUNTS = 8  # since an address may sign up only 30 in an hour


class AppRequests:
    def __init__(self, site: loaded.Loaded, count: int) -> None:
        self._site, self._count, self._url = site, count, site.running.url

    def by_name(self) -> dict[str, Callable[[], list[Request]]]:
        ways = {
            "front": lambda: self._of_each(["/"]),
            "front-gzip": lambda: self._of_each(["/"], **{"Accept-Encoding": "gzip"}),
            "front-signed-in": lambda: [_get("/", cookies) for cookies in self._signed_in],
            "first-visit": lambda: [Request("/", BROWSER)],
            "next-page": lambda: self._of_each(["/?part"]),
            "back": self._refreshes,
            "hot": lambda: self._of_each(["/hot"]),
            "section": lambda: self._of_each(self._found(r'href="(/sections/[^"]+)')),
            "article": self._reads,
            "search": self._searches,
            "history": lambda: self._of_each(["/history"]),
            "seen": self._reports,
        }
        return {f"app-{name}": requests for name, requests in ways.items()}

    @cached_property
    def _cookies(self) -> list[str]:
        return visitors.cookies(self._site, self._count)

    @cached_property
    def _fronts(self) -> list[str]:
        return [self._text("/", cookies) for cookies in self._cookies]

    def _of_each(self, paths: Sequence[str], **headers: str) -> list[Request]:
        return [_get(path, each, **headers) for each, path in zip(self._cookies, cycle(paths))]

    def _found(self, pattern: str) -> list[str]:
        """Returns one match from each visitor's front page, from each of its places in turn."""
        matches = (re.findall(pattern, front) for front in self._fronts)
        return [html.unescape(found[place % len(found)]) for place, found in enumerate(matches)]

    def _reads(self) -> list[Request]:
        """Returns each visitor's next link in turn, as opening an article again is no read."""
        links = (re.findall(r'href="(/articles/[^"]+)', front) for front in self._fronts)
        return list(chain.from_iterable(map(self._of_each, zip(*links, strict=False))))

    def _searches(self) -> list[Request]:
        titles = self._found(r'href="/articles/[^>]+>([^<]+)')
        return self._of_each([f"/search?q={quote(max(t.split(), key=len))}" for t in titles])

    def _refreshes(self) -> list[Request]:
        shown = (",".join(re.findall(r'data-article="(\d+)', front)) for front in self._fronts)
        return [
            _get("/", cookies, **{"Newsrec-Refresh": "notes", "Newsrec-Shown": articles})
            for cookies, articles in zip(self._cookies, shown, strict=True)
        ]

    def _reports(self) -> list[Request]:
        """Returns reports of four cards each, from enough pages that few are sent twice."""
        reports = []
        for cookies in self._cookies * 3:
            page = self._text("/", cookies)
            tickets = re.findall(r'data-ticket="([^"]+)', page)
            for start in range(0, len(tickets), 4):
                form = {"csrfmiddlewaretoken": _token(page), "ticket": tickets[start : start + 4]}
                body = urlencode(form, doseq=True).encode()
                reports.append(_get("/seen", cookies)._replace(body=body))
        return reports

    @cached_property
    def _signed_in(self) -> list[str]:
        made = []
        with httpx.Client(base_url=self._url, timeout=60, follow_redirects=True) as browser:
            for _ in range(ACCOUNTS):
                visitors.visit(browser, reads=3)
                token = _token(browser.get("/sign-up").text)
                form = {"email": f"{token[:12]}@example.com", "password": token[12:]}
                browser.post(
                    "/sign-up", data=form | {"csrfmiddlewaretoken": token}
                ).raise_for_status()
                made.append(visitors.cookie_header(browser))
        return made

    def _text(self, path: str, cookies: str) -> str:
        return self._http.get(path, headers={"Cookie": cookies}).raise_for_status().text

    @cached_property
    def _http(self) -> httpx.Client:
        return httpx.Client(base_url=self._url, timeout=60)


def _get(path: str, cookies: str, **headers: str) -> Request:
    return Request(path, BROWSER | {"Cookie": cookies} | headers)


def _token(page: str) -> str:
    return re.findall(r'data-token="([^"]+)', page)[0]
