"""A site that has imported a real log and had its first night, for benchmarks of serving."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import polars as pl

from benchmarks.site import cost_of
from tests.support.processes import Installation, Running, eventually


@dataclass(frozen=True)
class Loaded:
    installation: Installation
    running: Running
    key: str
    readers: list[str]  # of the log's last day, shuffled
    articles: list[str]  # one for each of that day's reads, so that a draw is as popular as they


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    made.add_argument("data", type=Path, help="a folder with articles.parquet and events.parquet")
    made.add_argument("--home", type=Path, help="is loaded if it doesn't exist, and is kept")
    return made


@contextmanager
def stopped(options: argparse.Namespace) -> Iterator[Installation]:
    """Yields the home, which is loaded first if it doesn't exist."""
    now = pl.scan_parquet(options.data / "events.parquet").select(pl.max("time")).collect().item()
    scratch = nullcontext("") if options.home else tempfile.TemporaryDirectory(prefix="newsrec-")
    with scratch as folder:
        site = Installation(options.home or Path(folder, "home"))
        if not site.home.exists():
            for kind in ("articles", "events"):
                file = options.data / f"{kind}.parquet"
                cost_of(site, "import", kind, str(file), "--as-of", now.isoformat())
            cost_of(site, "job", "nightly")
        yield site


@contextmanager
def running(options: argparse.Namespace) -> Iterator[Loaded]:
    """Runs all of `up`, with one web process. With `demo` for its data, it runs the demo."""
    scratch = nullcontext("") if options.home else tempfile.TemporaryDirectory(prefix="newsrec-")
    with scratch as folder:
        site = Installation(options.home or Path(folder, "home"))
        with _demo(site) if options.data == Path("demo") else _real(site, options.data) as loaded:
            yield loaded
            print("\nWhat the site printed:")


@contextmanager
def _real(site: Installation, data: Path) -> Iterator[Loaded]:
    events = pl.read_parquet(data / "events.parquet")
    now = events.select(pl.max("time")).item()
    day = events.filter(pl.col("time") > now - timedelta(days=1))
    if not site.home.exists():
        for kind in ("articles", "events"):
            cost_of(site, "import", kind, str(data / f"{kind}.parquet"), "--as-of", now.isoformat())
        cost_of(site, "job", "nightly")
    with site.up("--workers", 1) as up:
        readers = day["reader_id"].unique().sort().shuffle(seed=0).to_list()
        yield Loaded(site, up, _new_key(site, up), readers, day["article_id"].to_list())


@contextmanager
def _demo(outer: Installation) -> Iterator[Loaded]:
    with outer.up("--workers", 1, command="demo") as up:
        site = Installation(outer.home / "demo")
        readers = [id for (id,) in site.rows("log", "SELECT DISTINCT reader_id FROM log_events")]
        with up.client(key := _new_key(site, up)) as http:
            hot = eventually(lambda: http.get("/hot?limit=1000").json()["items"])
        yield Loaded(site, up, key, readers, [item["id"] for item in hot])


def _new_key(site: Installation, up: Running) -> str:
    creating = ("key", "create", f"benchmark-{up.process.pid}", "--role", "editor")
    return site.run(*creating).stdout.splitlines()[-1]
