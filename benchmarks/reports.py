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
from urllib.parse import quote

import httpx
import polars as pl

from benchmarks.desk import LIMIT_MS, load, signed_in
from benchmarks.scale import SHELL
from benchmarks.site import show
from tests.support.processes import Installation

GROUPINGS = ("edition", "category", "author", "article", "surface", "module")
READERS = 3000
OPENINGS = 5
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


def cost(site: Installation, client: httpx.Client, path: str) -> tuple[float, float]:
    """Returns an opening's median milliseconds, and the CPU time that the site spent on one."""
    processes, times = site.processes(), []
    before = sum(sum(each.cpu_times()[:2]) for each in processes)
    for _ in range(OPENINGS):
        times.append(client.get(path).raise_for_status().elapsed.total_seconds() * 1000)
    spent = sum(sum(each.cpu_times()[:2]) for each in processes) - before
    return median(times), spent * 1000 / OPENINGS


def measure(site: Installation, api: httpx.Client, desk: httpx.Client, days: int) -> float:
    """Shows what each grouping costs, and returns the slowest median."""
    first, slowest = datetime.now(UTC).date() - timedelta(days - 1), 0.0
    spell = "{:5.0f} ms ({:4.0f} of CPU)".format
    show(f"{days} days; baseline: the list of articles", spell(*cost(site, desk, "articles/")))
    for by in GROUPINGS:
        by_api = cost(site, api, f"/reports?by={by}&from={first}")
        on_desk = cost(site, desk, f"reports/?by={by}&first={first}")
        show(f"  by {by}", f"API {spell(*by_api)}, desk {spell(*on_desk)}")
        slowest = max(slowest, by_api[0], on_desk[0])
    return slowest


def prepare(site: Installation, data: Path, articles: int) -> None:
    events = pl.read_parquet(data / "events.parquet")
    now = events.select(pl.max("time")).item()
    today = events.filter(pl.col("time") > now - timedelta(days=1))
    readers = today["reader_id"].unique().sort().shuffle(seed=0).head(READERS).to_list()
    site.home.mkdir(exist_ok=True)
    load(site, data, articles, now)
    with_bylines(site)
    with site.up("--only", "web,stream") as running:
        serve_home_pages(running.client(site.insert_key()), readers)
        while "more to do" in site.run("job", "rollups").stdout:
            pass
        site.run(*SHELL, "from benchmarks import made_up_year; made_up_year.add()")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--home", type=Path, help="is kept, and a second run only measures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as temporary:
        site = Installation(options.home or Path(temporary))
        if not (site.home / "articles.parquet").exists():
            prepare(site, options.data, options.articles)
        password = site.run("admin", "reset-password").stdout.strip()
        with site.up("--only", "web", "--workers", 1) as running:
            api, desk = running.client(site.insert_key()), signed_in(running.url, password)
            slowest = measure(site, api, desk, 7)
            measure(site, api, desk, 365)
            print("\nWhat the site printed:")
    if slowest >= LIMIT_MS:
        raise SystemExit(f"A week's report took {slowest:.0f} ms, and the limit is {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
