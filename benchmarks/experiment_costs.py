"""What an experiment costs: assignment against a page, and a report over very many readers.

python -m benchmarks.experiment_costs [--readers 1000000]

Each reader has had one page, and one in three has clicked. Then come another 1,500 pages, which is
100 a second between two counts.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from statistics import median
from time import perf_counter

import django
import polars as pl

from newsrec.base.config import config, override

MORE = 1500
PAGES = 1000
ARTICLES = 500


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def measure(readers: int) -> None:
    from benchmarks.site import show
    from exposure.record import Exposure
    from newsrec.articles import publishing
    from newsrec.audit.entries import COMMAND_LINE
    from newsrec.base import clock
    from newsrec.base.parts import in_parts
    from newsrec.experiments import lifecycle
    from newsrec.experiments.jobs import EXPERIMENTS
    from newsrec.experiments.report import report_of
    from newsrec.models.experiment_design import Arm, Design
    from newsrec.pages import events
    from newsrec.pages.serving import PageRequest, next_page
    from newsrec.pages.site_cache import SiteCache
    from newsrec.storage.log import exposures

    publishing.publish([{"id": str(n), "title": str(n)} for n in range(ARTICLES)])
    arms = Arm("control", 0.5), Arm("new", 0.5, {"fresh_share": 0.2})
    lifecycle.put(COMMAND_LINE, "test", Design(arms))
    site_cache, ids = SiteCache().refreshed(), [f"visitor-{n}" for n in range(PAGES)]
    for id in ids:  # so that they are in Redis, as most readers are
        next_page(PageRequest(id), site_cache)
    pairs = [
        (seconds(site_cache.treatment, id), seconds(next_page, PageRequest(id), site_cache))
        for id in ids
    ]
    assigning, serving = (median(each) for each in zip(*pairs, strict=True))
    show("assignment", f"{assigning * 1e6:.1f} µs, {assigning / serving:.1%} of a page")
    show("  baseline: a page, without HTTP", f"{serving * 1e6:.0f} µs")

    def visit(numbers: list[int], round_: int) -> None:
        now, items = clock.now(), [(n, "hot", 1, 1.0) for n in range(1, 11)]
        place = ("recommended", None, None, None, False, "")
        pages = [
            Exposure(f"{round_}-{n}", id, now, *place, site_cache.treatment(id).arms, items)
            for n in numbers
            if (id := f"reader-{n:07}")
        ]
        exposures.append(pages)
        clicks = [(page.reader_id, page.request_id, "0", "read", now) for page in pages[::3]]
        names = ("reader_id", "request_id", "article_id", "type", "time")
        events.load(pl.DataFrame(clicks, names, orient="row"))

    def count() -> None:
        while not EXPERIMENTS.run().outcome.endswith("1 of 1"):
            pass

    for part in in_parts(range(readers), 20_000):
        visit(part, 0)
    whole = seconds(count)
    visit(list(range(0, readers, readers // MORE)), 1)
    show("the count after the next pages", f"{seconds(count):.2f} s")
    show("  baseline: counting everyone", f"{whole:.0f} s")
    [experiment] = lifecycle.unended()
    counted = sum(arm.units for arm in report_of(experiment).arms)
    show(f"the report, over {counted:,} readers", f"{seconds(report_of, experiment) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=1_000_000)
    readers = parser.parse_args().readers
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home:
        for name in [name for name in os.environ if name.startswith("NEWSREC_")]:
            del os.environ[name]
        override({"home": home})
        os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
        django.setup()
        from newsrec.ops.runtime import installation

        with installation.opened(config()):
            measure(readers)


if __name__ == "__main__":
    main()
