"""How fast an archive imports into a site that is serving pages.

python -m benchmarks.archive TEXTS [--articles 200000] [--format jsonl|csv|wordpress]

TEXTS is a file of articles, whose sentences are dealt into the archive's, 500 words to each. The
archive spans ten years. One connection asks for recommended pages all the while.
"""

import argparse
import csv
import random
import re
import tempfile
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from time import perf_counter, sleep
from xml.sax.saxutils import escape

import httpx
import numpy as np
import orjson
import polars as pl

from benchmarks.site import cost_of, show
from tests.support.processes import Installation

WORDS = 500
SPAN = timedelta(days=3650)
PAGES_A_SECOND = 50
SUFFIXES = {"jsonl": "jsonl", "csv": "csv", "wordpress": "xml"}
_EXPORT = """<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:wp="http://wordpress.org/export/1.2/"><channel><title>Bugle</title>
<link>https://bugle.example</link><wp:wxr_version>1.2</wp:wxr_version>
"""
_ITEM = """<item><title>{title}</title><link>{url}</link><guid>https://bugle.example/?p={id}</guid>
<content:encoded><![CDATA[{body}]]></content:encoded><wp:post_id>{id}</wp:post_id>
<wp:post_date_gmt>{published_at}</wp:post_date_gmt><wp:status>publish</wp:status>
<wp:post_type>post</wp:post_type><category domain="category">{category}</category></item>
"""
_BLOCK = "<!-- wp:paragraph -->\n<p>{}</p>\n<!-- /wp:paragraph -->"

Row = dict[str, str]


def made_up(texts: Path, total: int) -> Iterator[Row]:
    real, chance, now = pl.read_parquet(texts), random.Random(0), datetime.now(UTC)
    sentences = [each for body in real["body"] for each in re.split(r"(?<=[.!?])\s+", body or "")]
    each_has = round(WORDS / np.mean([len(each.split()) for each in sentences]))
    titles = [title for title in real["title"] if title]
    for number in range(total):
        dealt = chance.choices(sentences, k=each_has)
        yield {
            "id": str(number + 1),
            "title": chance.choice(titles),
            "body": "\n\n".join(" ".join(dealt[n : n + 3]) for n in range(0, each_has, 3)),
            "url": f"https://bugle.example/news/{number + 1}/",
            "category": f"Section {number % 12}",
            "published_at": f"{now - SPAN * (1 - number / total):%Y-%m-%d %H:%M:%S}",
        }


def write(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(orjson.dumps(row).decode() + "\n" for row in rows)
        elif path.suffix == ".csv":
            writer = csv.writer(file)
            for number, row in enumerate(rows):
                writer.writerows([row.values()] if number else [row, row.values()])
        else:
            file.write(_EXPORT)
            file.writelines(map(_item, rows))
            file.write("</channel></rss>")


def _item(row: Row) -> str:
    """Returns a post of WordPress's export, as its block editor would have saved it."""
    escaped = {name: escape(value) for name, value in row.items()}
    blocks = (_BLOCK.format(paragraph) for paragraph in escaped["body"].split("\n\n"))
    return _ITEM.format_map(escaped | {"body": "\n\n".join(blocks)})


def ask_until(http: httpx.Client, stop: threading.Event) -> list[float]:
    """Returns the milliseconds that each page took. A degraded or an empty one is an error."""
    times = []
    for number in count():
        start = perf_counter()
        page = http.get(f"/readers/r{number}/recommended").raise_for_status().json()
        if page["degraded"] or not page["items"]:
            raise SystemExit(f"That is no ranked page: {page}")
        times.append((perf_counter() - start) * 1000)
        if stop.wait(max(0, 1 / PAGES_A_SECOND - (perf_counter() - start))):
            break
    return times


def show_pages(label: str, times: list[float]) -> None:
    median, p99 = np.percentile(times, [50, 99])
    show(label, f"{len(times):,}; median {median:.1f} ms, p99 {p99:.0f}, slowest {max(times):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="a Parquet file with titles and bodies")
    parser.add_argument("--articles", type=int, default=200_000)
    parser.add_argument("--format", choices=SUFFIXES, default="jsonl")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="newsrec-") as folder, ThreadPoolExecutor() as pool:
        site, today = Installation(Path(folder, "home")), Path(folder, "today.jsonl")
        archive = Path(folder, f"archive.{SUFFIXES[options.format]}")
        write(archive, made_up(options.texts, options.articles))
        write(today, ({"id": f"new{n}", "title": f"News {n}"} for n in range(100)))
        cost_of(site, "import", "articles", str(today))
        with site.up("--workers", 1) as running, running.client(site.editors_key()) as http:
            pages = pool.submit(ask_until, http, stop := threading.Event())
            sleep(10)
            stop.set()
            show_pages("baseline: pages before the import", pages.result())
            pages = pool.submit(ask_until, http, stop := threading.Event())
            try:
                cost = cost_of(site, "import", "articles", str(archive))
            finally:
                stop.set()
            show(f"import of {archive.stat().st_size / 1e6:,.0f} MB", str(cost))
            show("  articles a second", f"{options.articles / cost.seconds:,.0f}")
            show("  it said", cost.output.strip().splitlines()[-1])
            show_pages("pages meanwhile", pages.result())
            print("\nWhat the site printed:")


if __name__ == "__main__":
    main()
