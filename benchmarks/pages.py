"""One web process's rate by every way in, beside a view that ranks nothing. It needs `wrk`.

python -m benchmarks.pages DATA [--home FOLDER] [--ways NAME...] [--rounds 5] [--seconds 5]

Eight connections ask for each reader's page in turn. The baseline runs before and after each way,
round after round, so that a machine whose speed wanders treats them alike.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import mean, median

import httpx

from benchmarks import load, loaded
from benchmarks.load import Run, wrk
from benchmarks.site import show
from benchmarks.ways_in import WaysIn


def degraded_pages(site: loaded.Loaded) -> float:
    headers = {"Authorization": f"Bearer {site.key}"}
    metrics = httpx.get(f"{site.running.url}/metrics", headers=headers).raise_for_status().text
    return sum(map(float, re.findall(r"^newsrec_degraded_pages_total (\S+)", metrics, re.M)))


def compare(bare: Callable[[], Run], ways: Mapping[str, Callable[[], Run]], rounds: int) -> None:
    runs, ratios = defaultdict(list, baseline=[bare()]), defaultdict(list)
    for name in [*ways] * rounds:
        runs[name].append(run := ways[name]())
        runs["baseline"].append(bare())
        ratios[name].append(run.rate / mean(each.rate for each in runs["baseline"][-2:]))
    for name, its_runs in runs.items():
        rate, p50, p99 = map(median, zip(*its_runs, strict=True))
        against = f", {load.spread(ratios[name])}" if name in ratios else ""
        show(name, f"{rate:,.0f} a second{against}; p50 {p50:.1f} ms, p99 {p99:.1f} ms")


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--ways", nargs="+", help="only these rows of the table")
    parser.add_argument("--readers", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument(
        "--baseline", type=Path, default=load.OWN_BASELINE, help="a module with a WSGI `app`"
    )
    options = parser.parse_args()
    with loaded.running(options) as site, load.baseline(options.baseline.resolve(), site) as bare:
        ways_in = WaysIn(site, options.readers)
        ways = {
            name: partial(wrk, site.running.url, requests(), options.seconds)
            for name, requests in ways_in.by_name().items()
            if name in (options.ways or [name])
        }
        degraded_before = degraded_pages(site)
        unranked = partial(wrk, bare, ways_in.pages("recommended"), options.seconds)
        compare(unranked, ways, options.rounds)
        show("degraded pages", f"{degraded_pages(site) - degraded_before:.0f}")


if __name__ == "__main__":
    main()
