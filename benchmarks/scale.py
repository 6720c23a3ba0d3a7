"""A site at ten times its readers, articles and events, beside the site as it is.

python -m benchmarks.scale DATA [--times 10] [--keep FOLDER] [--stages pages report]

DATA holds articles.parquet and events.parquet. With --keep, the homes and the costs stay in that
folder, and any stage can be run again. The log ends when the import began, so kept homes age:
both alike, but their last day has fewer readers with each hour.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import numpy as np
import polars as pl
from redis import Redis

from benchmarks import reader_bytes
from benchmarks.multiplied import multiply
from benchmarks.site import Answer, ask, show
from benchmarks.sized_site import SizedSite, Spent
from newsrec.base.addresses import redis_url

STAGES = ("import", "jobs", "pages", "redis", "report")
IN_TURNS = ("index", "related", "hot", "trends", "rollups")
JOBS = ("index", "related", "hot", "model", "als", "sql_rule", "portraits", "groups", "lists")
JOBS += ("coverage", "trends", "rollups")
IMPORTS = ("import articles", "import events")
NOTHING = "a command that does nothing"
SHELL = ("shell", "--no-imports", "--command")
WARM_UP_READERS = 200


def load(site: SizedSite, data: Path, ends_at: datetime) -> None:
    """The log's last event lands on `ends_at`, so that homes loaded in turn are of one age."""
    if site.spent_on(IMPORTS[0]):
        raise SystemExit(f"{site.home} is loaded. Leave out that stage, or keep another folder.")
    multiply(data, site.copies, site.data)
    last = pl.scan_parquet(data / "events.parquet").select(pl.max("time")).collect().item()
    for kind in ("articles", "events"):
        as_of = (last + (datetime.now(UTC) - ends_at)).isoformat()
        file = str(site.data / f"{kind}.parquet")
        site.measure(f"import {kind}", "import", kind, file, "--as-of", as_of)


def run_job(site: SizedSite, job: str) -> None:
    if job in IN_TURNS:
        site.measure(job, *SHELL, f"from benchmarks import turns; turns.catch_up({job!r})")
    else:
        site.measure(job, "job", job)


@contextmanager
def serving(site: SizedSite) -> Iterator[httpx.Client]:
    """Serves a site with no jobs running, as the larger one's would take the cores from both."""
    with site.up("--only", "web,stream") as running:
        key = site.run("key", "create", "benchmark").stdout.splitlines()[-1]
        headers = {"Authorization": f"Bearer {key}"}
        with httpx.Client(base_url=f"{running.url}/api/v1", headers=headers, timeout=60) as http:
            yield http


def compare_pages(sites: Sequence[SizedSite], clients: Sequence[httpx.Client], count: int) -> None:
    """Times pages: each of the last day's readers asks one site, and a copy of them the other."""
    events = pl.scan_parquet(sites[0].data / "events.parquet")
    active = events.filter(pl.col("time") > pl.max("time") - timedelta(days=1))
    ids = active.select(pl.col("reader_id").unique().sort()).collect().to_series()
    originals = ids.shuffle(seed=0).head(count + WARM_UP_READERS).str.strip_suffix("-0")
    for page in ("recommended", "hot"):
        answers: list[list[Answer]] = [[] for _ in sites]
        for turn, original in enumerate(originals):
            for place in np.roll(range(len(sites)), turn):
                reader_id = f"{original}-{turn % sites[place].copies}"
                answers[place].append(ask(clients[place], reader_id, page))
        _show_pages(page, sites, [each[WARM_UP_READERS:] for each in answers])
    for site in sites:
        show(f"{site.copies}× web process", f"{site.web_bytes() / 1e9:.2f} GB")


def _show_pages(page: str, sites: Sequence[SizedSite], answers: list[list[Answer]]) -> None:
    for label, field in (("inside the server", "inside_ms"), ("round trip", "round_trip_ms")):
        times = [[getattr(answer, field) for answer in each] for each in answers]
        for share in (50, 99):
            small, large = (np.percentile(each, share) for each in times)
            figure = f"{small:.2f} ms, then {large:.2f} ms: {large / small:.2f}×"
            show(f"{page} page, {label}, p{share}", figure)
    for site, each in zip(sites, answers, strict=True):
        full, distinct = sum(len(a.articles) == 10 for a in each), len({a.articles for a in each})
        show(f"  {site.copies}×, of {len(each):,}", f"{full:,} full, {distinct:,} different")


def measure_redis(site: SizedSite, http: httpx.Client) -> None:
    reads = pl.scan_parquet(site.data / "events.parquet").group_by("reader_id").len().collect()
    with Redis.from_url(redis_url(site.config)) as redis:
        reader_bytes.measure(f"{site.copies}×", redis, http, dict(reads.iter_rows()))


def report(small: SizedSite, large: SizedSite) -> None:
    """Prints the costs. CPU time includes the stores', but not what a command takes to start."""

    def figures(site: SizedSite, spent: Spent) -> tuple[float, float, float]:
        start = site.spent_on(NOTHING) or Spent(0, 0, 0, "")
        return spent.cpu_seconds - start.cpu_seconds, spent.seconds, spent.peak_gb

    def compared(before: float, after: float, digits: int) -> str:
        return f"{before:8.{digits}f}{after:9.{digits}f}{after / before:6.1f}×"

    show("", "".join(f"{name:>24}" for name in ("CPU seconds", "seconds", "peak GB")))
    for work in (*IMPORTS, *JOBS):
        if (before := small.spent_on(work)) and (after := large.spent_on(work)):
            columns = figures(small, before), figures(large, after), (1, 1, 2)
            show(work, "".join(map(compared, *columns)))
            if work in IN_TURNS:
                turns = float(before.outcome), float(after.outcome)
                show("  a later turn, without the stores", compared(*turns, 2))


def run(options: argparse.Namespace, keep: Path) -> None:
    sites, now = [SizedSite(keep, copies) for copies in (1, options.times)], datetime.now(UTC)
    with ExitStack() as stack:
        for site in sites if options.stages != ["report"] else ():
            stack.enter_context(site.stores())
            # Or the smaller site would pay for compiling the engine.
            site.run(*SHELL, "from newsrec.pages.warm_up import *; warm_up_engine()")
            if "import" in options.stages:
                load(site, options.data, now)
            if {"import", "jobs"} & {*options.stages}:
                site.measure(NOTHING, "key", "list")
        for job in options.jobs if "jobs" in options.stages else ():
            for site in sites:
                run_job(site, job)
        if {"pages", "redis"} & {*options.stages}:
            clients = [stack.enter_context(serving(site)) for site in sites]
            if "pages" in options.stages:
                compare_pages(sites, clients, options.readers)
            if "redis" in options.stages:
                for site, http in zip(sites, clients, strict=True):
                    measure_redis(site, http)
    if "report" in options.stages:
        report(*sites)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--readers", type=int, default=2000, help="whose pages are timed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as folder:
        run(options, (options.keep or Path(folder)).resolve())


if __name__ == "__main__":
    main()
