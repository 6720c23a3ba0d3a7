"""What each of the app's pages costs a web process, beside a view that ranks nothing. Needs `wrk`.

python -m benchmarks.app DATA [--home FOLDER] [--pages NAME...] [--rounds 3] [--seconds 2]

With `demo` for DATA it measures the demo, which has texts, pictures and sections. Eight connections
ask for each visitor's page in turn, and the baseline runs before and after each kind of page.
"""

import html
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain, cycle
from pathlib import Path
from statistics import mean, median
from urllib.parse import quote, urlencode

import httpx
import psutil

from benchmarks import load, loaded, visitors
from benchmarks.load import Request
from benchmarks.site import show
from benchmarks.ways_in import BROWSER
from tests.support.processes import Installation

ACCOUNTS = 8  # since an address may sign up only 30 in an hour


class AppRequests:
    def __init__(self, site: loaded.Loaded, count: int) -> None:
        self._url = site.running.url
        self._cookies = visitors.cookies(site, count)
        self._fronts = [self._text("/", cookies) for cookies in self._cookies]

    def by_name(self) -> dict[str, Callable[[], list[Request]]]:
        return {
            "front": lambda: self._of_each(["/"]),
            "front-gzip": lambda: self._of_each(["/"], **{"Accept-Encoding": "gzip"}),
            "front-reloaded": lambda: self._of_each(["/"])[:1],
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


@contextmanager
def demo(home: Path | None) -> Iterator[loaded.Loaded]:
    with tempfile.TemporaryDirectory(prefix="newsrec-") as folder:
        site = Installation(home or Path(folder, "home"))
        with site.up("--workers", 1, command="demo") as running:
            yield loaded.Loaded(Installation(site.home / "demo"), running, "", [], [])


def cost(url: str, requests: list[Request], seconds: int) -> tuple[float, float]:
    """Returns the requests a second, and the server's milliseconds of CPU time for each."""
    port = httpx.URL(url).port
    pids = {c.pid for c in psutil.net_connections("tcp") if c.laddr.port == port and c.pid}
    found = [psutil.Process(pid) for pid in pids]
    server = {each for process in found for each in (process, *process.children())}

    def used() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in server)

    before, rate = used(), load.wrk(url, requests, seconds).rate
    return rate, (used() - before) * 1000 / (rate * seconds)


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--pages", nargs="+", help="only these rows of the table")
    parser.add_argument("--visitors", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=2)
    parser.add_argument("--baseline", type=Path, default=load.OWN_BASELINE)
    options = parser.parse_args()
    starting = demo(options.home) if options.data == Path("demo") else loaded.running(options)
    with starting as site, load.baseline(options.baseline.resolve(), site) as bare:
        pages = [Request(f"/api/v1/readers/{number}/recommended") for number in range(2000)]
        unranked = partial(cost, bare, pages, options.seconds)
        for name, make in AppRequests(site, options.visitors).by_name().items():
            if name not in (options.pages or [name]):
                continue
            load.wrk(site.running.url, requests := make(), options.seconds)  # to warm it up
            runs, baselines = [], [unranked()]
            for _ in range(options.rounds):
                runs.append(cost(site.running.url, requests, options.seconds))
                baselines.append(unranked())
            around = [mean(rate for rate, _ in baselines[n : n + 2]) for n in range(len(runs))]
            ratios = [rate / other for (rate, _), other in zip(runs, around, strict=True)]
            (rate, cpu), (_, its_cpu) = (
                map(median, zip(*r, strict=True)) for r in (runs, baselines)
            )
            cpus = f"{cpu:.2f} ms of CPU each, against {its_cpu:.2f}"
            show(name, f"{rate:,.0f} a second, {load.spread(ratios)}; {cpus}")


if __name__ == "__main__":
    main()
