"""How long each report takes by API and on the desk, for a week of a real log and for a year.

python -m benchmarks.reports DATA [--articles 100000] [--home FOLDER]

DATA holds articles.parquet and events.parquet; made-up articles bring theirs up to the number. The
last day's readers get home pages, and see and read some of them. The rest of a year is made up:
each earlier day has a real day's sums and those of the home pages, moved to other articles.
"""

import argparse
import random
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from time import sleep
from urllib.parse import quote

import httpx
import polars as pl

from benchmarks.desk import LIMIT_MS, load, milliseconds, signed_in
from benchmarks.scale import SHELL
from benchmarks.site import show
from tests.support.processes import Installation, eventually

GROUPINGS = ("edition", "category", "author", "article", "surface", "module")
READERS = 3000
SURFACES = ("web", "app", "amp")
MODULES = {"top": "recommended", "more": "recommended", "most read": "hot", "latest": "latest"}


def serve_home_pages(api: httpx.Client, readers: list[str]) -> None:
    """Each reader sees their page's first module, half read from it, and a few subscribe."""
    chance = random.Random(0)
    for reader in readers:
        surface = chance.choice(SURFACES)
        modules = [{"name": n, "list": kind, "surface": surface} for n, kind in MODULES.items()]
        answer = api.post(f"/readers/{quote(reader, safe='')}/layout", json={"modules": modules})
        page = answer.raise_for_status().json()
        named = {"reader_id": reader, "request_id": page["request_id"]}
        seen = [named | {"article_id": item["id"]} for item in page["modules"][0]["items"]]
        events = [each | {"type": "impression"} for each in seen]
        if seen and chance.random() < 0.5:
            events.append(chance.choice(seen) | {"type": "read", "dwell_seconds": 60})
        if chance.random() < 0.02:
            events.append({"reader_id": reader, "type": "subscribe"})
        api.post("/events", json=events).raise_for_status()


def with_bylines(site: Installation) -> None:
    """Gives the articles made-up authors and editions, which the log's lack."""
    place = pl.int_range(pl.len())
    author = pl.format("Author {} and Author {}", place % 300, place % 7)
    editions = pl.concat_list(pl.format("Edition {}", place % 5))
    path = site.home / "bylines.parquet"
    articles = pl.read_parquet(site.home / "articles.parquet")
    articles.select("id", "title", author=author, editions=editions).write_parquet(path)
    site.run("import", "articles", path)


def measure(label: str, api: httpx.Client, desk: httpx.Client, days: int) -> float:
    """Shows each grouping's medians, and returns the slowest."""
    first, slowest = datetime.now(UTC).date() - timedelta(days - 1), 0.0
    baseline = median(milliseconds(desk, "articles/"))
    show(f"{label}; baseline: the list of articles", f"{baseline:4.0f} ms")
    for by in GROUPINGS:
        by_api = median(milliseconds(api, f"/reports?by={by}&from={first}"))
        on_desk = median(milliseconds(desk, f"reports/?by={by}&first={first}"))
        rows = api.get(f"/reports?by={by}&from={first}&limit=1").json()["count"]
        figures = f"API {by_api:4.0f} ms, desk {on_desk:4.0f} ms ({on_desk / baseline:.1f}×)"
        show(f"  by {by}, {rows:,} rows", figures)
        slowest = max(slowest, by_api, on_desk)
    return slowest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="is kept, and a second run only measures")
    options = parser.parse_args()
    events = pl.read_parquet(options.data / "events.parquet")
    now = events.select(pl.max("time")).item()
    today = events.filter(pl.col("time") > now - timedelta(days=1))
    readers = today["reader_id"].unique().sort().shuffle(seed=0).head(READERS).to_list()
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as temporary:
        site = Installation(options.home or Path(temporary))
        if is_new := not (site.home / "articles.parquet").exists():
            site.home.mkdir(exist_ok=True)
            load(site, options.data, options.articles, now)
            with_bylines(site)
        password = site.run("admin", "reset-password").stdout.strip()
        with site.up() as running:
            api = running.client(site.insert_key())
            if is_new:
                serve_home_pages(api, readers)
                sleep(60)  # for the last of them to be summed up
                eventually(lambda: sleep(2) or api.get("/reports").json()["complete"], 1200)
                site.run(*SHELL, "from benchmarks import made_up_year; made_up_year.add()")
            desk = signed_in(running.url, password)
            slowest = measure("a week", api, desk, 7)
            measure("a year", api, desk, 365)
            print("\nWhat the site printed:")
    if slowest >= LIMIT_MS:
        raise SystemExit(f"A week's report took {slowest:.0f} ms, and the limit is {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
