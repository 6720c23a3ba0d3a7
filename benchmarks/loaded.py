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
from tests.support.processes import Installation, Running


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
    """Runs all of `up`, with one web process."""
    events = pl.read_parquet(options.data / "events.parquet")
    day = events.filter(pl.col("time") > pl.max("time") - timedelta(days=1))
    with stopped(options) as site, site.up("--workers", 1) as up:
        name = f"benchmark-{up.process.pid}"
        key = site.run("key", "create", name).stdout.splitlines()[-1]
        readers = day["reader_id"].unique().sort().shuffle(seed=0).to_list()
        yield Loaded(site, up, key, readers, day["article_id"].to_list())
        print("\nWhat the site printed:")
