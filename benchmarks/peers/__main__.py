"""A peer's answers to the files of `newsrec replay`, in the same format.

python -m benchmarks.peers {stan,sasrec} --articles FILE --events FILE --queries FILE --out FILE

The peer's settings are first chosen on clicks from before the first query's day, and printed.

`stan` runs in the project's environment. `sasrec` needs one of its own, since RecTools holds NumPy
below version 2 and brings its own `implicit`:

pip install "rectools[torch]==0.19.0"
pip install django duckdb numba orjson polars python-calamine rich xlsxwriter
"""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from time import process_time

from benchmarks.peers.log import Log
from benchmarks.peers.slates import slates
from benchmarks.peers.tuning import earlier_clicks, tuned
from newsrec.articles.fields import ARTICLES
from newsrec.base.errors import UserError
from newsrec.files.columns import EVENTS, QUERIES
from newsrec.management.files import FileReader, add_reading_arguments, json_lines


def run(options: argparse.Namespace) -> None:
    peer = import_module(f"benchmarks.peers.{options.peer}")
    files = FileReader(options.timezone, options.encoding)
    with json_lines(options.out) as write:
        asked = files.read(options.queries, QUERIES)
        if asked.is_empty():
            raise UserError(f"{options.queries} has no queries.")
        log = Log(files.read(options.articles, ARTICLES), files.read(options.events, EVENTS))
        in_order = asked.with_row_index().sort("time", maintain_order=True)
        queries = log.queries(in_order)

        start = process_time()
        clicks = earlier_clicks(log, queries[0], peer.TUNING_HOURS)
        settings, fallback = tuned(log, clicks, peer.scores, peer.CHOICES)
        print(f"Chose {settings | fallback} in {process_time() - start:.0f} s of CPU")

        start = process_time()
        ranked = slates(log, queries, peer.scores(log, queries, **settings), **fallback)
        answers = dict(zip(in_order["index"], ranked, strict=True))
        for index, (query_id, given) in enumerate(asked.select("query_id", "candidates").rows()):
            unknown = [id for id in dict.fromkeys(given or ()) if id not in log.number_of]
            article_ids = [log.ids[article] for article in answers[index]] + unknown
            write({"query_id": query_id, "article_ids": article_ids})
        print(f"Answered {len(queries):,} queries in {process_time() - start:.0f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer", choices=["stan", "sasrec"])
    for name in ("--articles", "--events", "--queries", "--out"):
        parser.add_argument(name, required=True, type=Path, metavar="FILE")
    add_reading_arguments(parser)
    try:
        run(parser.parse_args())
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
