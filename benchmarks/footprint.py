"""What a small site takes: its processes, memory and idle CPU, and the time that commands need.

python -m benchmarks.footprint [--articles FILE] [--idle-seconds 180] [--first-start]

The site has 200 articles of made-up words, or those of FILE. `--first-start` empties Numba's cache.
"""

import argparse
import json
import random
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

import httpx
import psutil

from benchmarks.site import show
from tests.support.processes import Installation, Running, eventually

Result = TypeVar("Result")
ARTICLES, READERS = 200, 300
COMMANDS = ("--help", "key list", "feed list", "model list", "coverage", "key create more")
ASK_FOR_THE_NIGHT = """
from newsrec.audit.entries import COMMAND_LINE
from newsrec.scheduling.controls import run_night
run_night(COMMAND_LINE)"""


class Size(NamedTuple):
    processes: int
    bytes: int

    def __str__(self) -> str:
        return f"{self.processes} processes, {self.bytes / 1e6:.0f} MB"


def processes_of(site: Installation) -> list[psutil.Process]:
    """Returns the site's processes, without the commands that this benchmark is running."""
    with suppress(psutil.Error):
        return [each for each in site.processes() if "shell" not in each.cmdline()]
    return processes_of(site)


def size_of(site: Installation) -> Size:
    """Returns the sum of PSS, as it is where no other program has the same libraries loaded."""
    processes, anonymous = processes_of(site), 0
    files: Counter[str] = Counter()
    for process in processes:
        with suppress(psutil.Error, OSError):
            maps = process.memory_maps()
            files |= {each.path: each.rss - each.anonymous for each in maps if each.path[0] == "/"}
            rollup = Path(f"/proc/{process.pid}/smaps_rollup").read_text().split()
            anonymous += 1024 * int(rollup[rollup.index("Pss_Anon:") + 1])
    return Size(len(processes), anonymous + files.total())


def with_peak(site: Installation, work: Callable[[], Result]) -> tuple[Result, Size]:
    with ThreadPoolExecutor(1) as pool:
        working, sizes = pool.submit(work), [size_of(site)]
        while not working.done():
            time.sleep(0.3)
            sizes.append(size_of(site))
        return working.result(), Size(*map(max, zip(*sizes, strict=True)))


def cpu_seconds(site: Installation) -> float:
    """Returns the CPU time of the site's processes, with that of those which have ended."""
    return sum(sum(each.cpu_times()[:4]) for each in processes_of(site))


def settled(site: Installation) -> Size:
    eventually(lambda: not any(p.name().startswith(("batch", "quick")) for p in processes_of(site)))
    return size_of(site)


def made_up_articles(file: Path) -> Path:
    words = ["".join(random.choices("etaoinshrdlu", k=7)) for _ in range(20_000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    texts = (" ".join(random.choices(words, weights, k=400)) for _ in range(ARTICLES))
    rows = [
        {"id": f"a{n}", "title": text[:63], "body": text, "category": f"section {n % 8}"}
        for n, text in enumerate(texts)
    ]
    file.write_text(json.dumps(rows))
    return file


def visit(running: Running, http: httpx.Client) -> None:
    for reader in range(READERS):
        page = http.get(f"/readers/r{reader}/recommended").raise_for_status().json()
        said = {"reader_id": f"r{reader}", "request_id": page["request_id"]}
        ids = [item["id"] for item in page["items"]]
        events = [said | {"article_id": id, "type": "impression"} for id in ids]
        events += [said | {"article_id": id, "type": "read"} for id in random.sample(ids, 3)]
        http.post("/events", json=events).raise_for_status()
        http.get(f"/articles/{ids[0]}/related").raise_for_status()
        for path in ("/", "/desk/login/") if reader % 10 == 0 else ():
            httpx.get(f"{running.url}{path}", timeout=30).raise_for_status()


def notification_seconds(http: httpx.Client) -> float:
    article = http.get("/hot").json()["items"][0]["id"]
    for friend in ("first", "second"):
        http.put(f"/readers/fan/follows/{friend}").raise_for_status()
    likes = [{"reader_id": id, "article_id": article, "type": "like"} for id in ("first", "second")]
    start = time.monotonic()
    http.post("/events", json=likes).raise_for_status()
    eventually(lambda: http.get("/readers/fan/notifications").json()["items"])
    return time.monotonic() - start


def run_the_night(site: Installation) -> None:
    site.run("shell", "--no-imports", "--command", ASK_FOR_THE_NIGHT)
    last = "SELECT 1 FROM newsrec_jobrun WHERE job = 'retention' AND status = 'done'"
    eventually(lambda: site.rows("django", last), 600)


def time_commands(site: Installation) -> None:
    for command in COMMANDS:
        rounds = []
        for _ in range(5):
            cpu, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
            site.run(*command.split())
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
            rounds.append((time.monotonic() - start, cpu))
        seconds, cpu = map(median, zip(*rounds, strict=True))
        show(f"newsrec {command}", f"{seconds:.2f} s, {cpu:.2f} s of CPU")


def start(site: Installation, stack: ExitStack, label: str) -> Running:
    began = time.monotonic()
    running = stack.enter_context(site.up())
    show(label, f"{time.monotonic() - began:.1f} s, {cpu_seconds(site):.1f} s of CPU")
    return running


def measure(site: Installation, articles: Path, idle_seconds: float, cache: Path | None) -> None:
    site.run("import", "articles", articles)
    if cache:
        site.environment["NUMBA_CACHE_DIR"] = str(cache)
    with ExitStack() as stack:
        running, peak = with_peak(site, lambda: start(site, stack, "The first up"))
        show("  at its peak", str(peak))
        show("After the start", str(settled(site)))
        http = stack.enter_context(running.client(site.insert_key()))
        _, peak = with_peak(site, lambda: visit(running, http))
        show("The first notification", f"{notification_seconds(http):.1f} s")
        show(f"After {READERS} readers", f"{settled(site)}; at the peak {peak}")
        _, peak = with_peak(site, lambda: run_the_night(site))
        show("After a night", f"{settled(site)}; at the peak {peak}")
        # First, so that the jobs have dealt with the events before the site counts as idle.
        _, peak = with_peak(site, lambda: eventually(lambda: minutely_jobs_end(site), 90))
        show("During a minute's jobs", str(peak))
        cpu, began = cpu_seconds(site), time.monotonic()
        time.sleep(idle_seconds)
        show("Idle", f"{(cpu_seconds(site) - cpu) / (time.monotonic() - began):.1%} of a core")
        time_commands(site)
    with ExitStack() as stack:
        start(site, stack, "The second up")


def minutely_jobs_end(site: Installation) -> bool:
    """Says whether a batch worker was running, once it has ended."""
    workers = site.named("batch worker")
    psutil.wait_procs(workers)
    return bool(workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=Path)
    parser.add_argument("--idle-seconds", type=float, default=180)
    parser.add_argument("--first-start", action="store_true")
    options = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        articles = options.articles or made_up_articles(folder / "articles.json")
        cache = folder / "numba" if options.first_start else None
        measure(Installation(folder / "home"), articles, options.idle_seconds, cache)


if __name__ == "__main__":
    main()
