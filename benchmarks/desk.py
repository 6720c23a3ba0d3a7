"""How long each page of the desk takes, with a real log and 100,000 articles.

python -m benchmarks.desk DATA [--articles 100000] [--home FOLDER]

DATA holds articles.parquet and events.parquet; made-up articles bring theirs up to the number.
The log's last event is taken as now. With --home the site is kept, and a second run only measures.
"""

import argparse
import re
import tempfile
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from urllib.parse import quote

import httpx
import numpy as np
import polars as pl

from benchmarks.site import cost_of, show
from tests.support.processes import Installation, eventually

LIMIT_MS = 500
OPENINGS = 7
READERS = 3000  # of the last day's, who each get a page, so that there are exposures to sum up
WORDS = 2000


def padded(articles: pl.DataFrame, count: int, now: datetime) -> pl.DataFrame:
    """Returns the articles, padded with made-up ones from the year before."""
    random, more = np.random.default_rng(0), max(0, count - len(articles))
    made_up = {
        "id": [f"made-up-{number}" for number in range(more)],
        "title": [
            "Article " + " ".join(f"word{n}" for n in words)
            for words in random.integers(WORDS, size=(more, 6))
        ],
        "category": random.choice(articles["category"].unique().sort(), more).tolist(),
        "publisher": [f"Publisher {number}" for number in random.integers(200, size=more)],
        "published_at": [now - timedelta(days) for days in random.uniform(0, 365, more)],
    }
    return pl.concat([articles, pl.DataFrame(made_up)], how="diagonal_relaxed")


def load(site: Installation, data: Path, count: int, now: datetime) -> None:
    articles = site.home / "articles.parquet"
    padded(pl.read_parquet(data / "articles.parquet"), count, now).write_parquet(articles)
    for kind, path in (("articles", articles), ("events", data / "events.parquet")):
        cost = cost_of(site, "import", kind, str(path), "--as-of", now.isoformat())
        show(f"import {kind}", str(cost))


def signed_in(url: str, password: str) -> httpx.Client:
    desk = httpx.Client(base_url=f"{url}/desk/", timeout=60)
    desk.get("login/")
    fields = {"username": "admin", "password": password}
    desk.post("login/", data=fields | {"csrfmiddlewaretoken": desk.cookies["csrftoken"]})
    return desk


def is_summed_up(desk: httpx.Client) -> bool:
    said = desk.get("").text + desk.get("jobs/").text
    return not re.search("still being summed up|No page was served|summed up, with more", said)


def number_of(desk: httpx.Client, article_id: str) -> str:
    return re.findall(r"/articles/(\d+)/", desk.get("articles/", params={"q": article_id}).text)[0]


def paths(desk: httpx.Client, most_read: str, withdrawn: str, reader: str) -> list[str]:
    article = f"articles/{number_of(desk, most_read)}/"
    return [
        *("", "?period=week", "?period=month", "lists/", "articles/"),
        *(f"articles/?order={order}" for order in ("-click_rate", "-hot", "publisher&page=1000")),
        *("articles/?q=article", "articles/?state=live&age=72&order=-reads"),
        *(article, f"{article}edit/", f"articles/{number_of(desk, withdrawn)}/receipt/"),
        *("upload/", "offline/", "feeds/", "jobs/", "models/", "keys/", "people/", "settings/"),
        *("newsrec/auditentry/", "newsrec/jobrun/", "rules/", "rules/new/"),
        f"readers/?reader={quote(reader)}",
        f"why/?article={quote(most_read)}",
        f"why/?article={quote(most_read)}&reader={quote(reader)}",
    ]


def milliseconds(desk: httpx.Client, path: str, form: dict[str, str] | None = None) -> list[float]:
    times = []
    for _ in range(OPENINGS):
        start = perf_counter()
        desk.request("POST" if form else "GET", path, data=form).raise_for_status()
        times.append((perf_counter() - start) * 1000)
    return times


def measure(site: Installation, events: pl.DataFrame, now: datetime) -> float:
    """Returns the slowest page's median."""
    today = events.filter(pl.col("time") > now - timedelta(days=1))
    readers = today["reader_id"].unique().sort().shuffle(seed=0).head(READERS)
    most_read, second = events["article_id"].value_counts(sort=True)["article_id"][:2]
    key = site.run("key", "create", "benchmark", "--role", "editor").stdout.splitlines()[-1]
    password = site.run("admin", "reset-password").stdout.strip()
    with site.up() as running:
        headers = {"Authorization": f"Bearer {key}"}
        api = httpx.Client(base_url=f"{running.url}/api/v1", headers=headers, timeout=60)
        for reader in readers:
            api.get(f"/readers/{quote(reader, safe='')}/recommended").raise_for_status()
        api.delete(f"/articles/{quote(second, safe='')}").raise_for_status()
        desk = signed_in(running.url, password)
        eventually(lambda: sleep(2) or is_summed_up(desk), 1200)
        times = {
            path: milliseconds(desk, path) for path in paths(desk, most_read, second, readers[0])
        }
        draft = {"name": "draft", "action": "pin", "articles": most_read, "preview": ""}
        draft["csrfmiddlewaretoken"] = desk.cookies["csrftoken"]
        times["a rule's preview"] = milliseconds(desk, "rules/new/", draft)
        for path, each in times.items():
            show(
                path[:42] or "the overview",
                f"median {median(each):4.0f} ms, slowest {max(each):4.0f} ms",
            )
        print("\nWhat the site printed:")
    return max(map(median, times.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    events = pl.read_parquet(options.data / "events.parquet")
    now = events.select(pl.max("time")).item()
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as temporary:
        site = Installation(options.home or Path(temporary))
        if not (site.home / "articles.parquet").exists():
            site.home.mkdir(exist_ok=True)
            load(site, options.data, options.articles, now)
        slowest = measure(site, events, now)
    if slowest >= LIMIT_MS:
        raise SystemExit(f"A page took {slowest:.0f} ms, and the limit is {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
