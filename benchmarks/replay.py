"""How long `replay` and `evaluate` take on a small site's log.

python -m benchmarks.replay DATA [--reads 26000] [--first-run]

It draws readers from DATA until their events number so many, and asks a query at each read of the
last three days. With `--first-run`, it first times a `replay` that has nothing compiled.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import polars as pl

DAYS = 3


def write_files(data: Path, size: int, folder: Path) -> None:
    events = pl.read_parquet(data / "events.parquet")
    readers = events.group_by("reader_id").len().sort("reader_id")
    readers = readers.sample(fraction=1, shuffle=True, seed=0).filter(
        pl.col("len").cum_sum() <= size
    )
    events = events.join(readers, "reader_id", "semi", maintain_order="left")
    first_day = pl.col("time").max().dt.truncate("1d") - timedelta(days=DAYS - 1)
    queries = events.filter(pl.col("time") >= first_day, type="read")
    queries = queries.select("reader_id", "time", pl.col("^(device|region)$"))
    events.write_parquet(folder / "events.parquet")
    queries.with_row_index("query_id").write_parquet(folder / "queries.parquet")
    print(f"{len(events):,} events, {len(queries):,} queries")


def time_command(name: str, arguments: list[str], environment: dict[str, str]) -> None:
    started, cpu = time.perf_counter(), _children_cpu()
    command = [sys.executable, "-m", "newsrec", *arguments]
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    print(f"| {name} | {time.perf_counter() - started:.1f} | {_children_cpu() - cpu:.1f} |")


def _children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reads", type=int, default=26_000)
    parser.add_argument("--first-run", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_files(options.data, options.reads, Path(folder))
        files = [f"--articles={options.data}/articles.parquet", f"--events={folder}/events.parquet"]
        replay = [
            "replay",
            *files,
            f"--queries={folder}/queries.parquet",
            f"--out={folder}/a.jsonl",
        ]
        cache = {"NUMBA_CACHE_DIR": f"{folder}/compiled"} if options.first_run else {}
        print("| Command | Seconds | CPU seconds |\n|---|---|---|")
        if options.first_run:
            time_command("`replay`, the first time", replay, cache)
        time_command("`replay`", replay, cache)
        time_command("`evaluate`", ["evaluate", *files, f"--out={folder}/report.html"], cache)


if __name__ == "__main__":
    main()
