"""One web process's rate by every way in, beside a baseline. It needs `wrk`.

python -m benchmarks.pages DATA [--home FOLDER] [--ways NAME...] [--rounds 5] [--seconds 5]

With `demo` for DATA it measures the demo, which has texts, pictures and sections. Eight connections
ask for each reader's page in turn. A view that ranks nothing runs before and after each round, so
that a machine whose speed wanders treats them alike. Events are set beside a bare SQLite table.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

import httpx

from benchmarks import events, load, loaded, single_events
from benchmarks.app import AppRequests
from benchmarks.load import Run, wrk
from benchmarks.site import show
from benchmarks.ways_in import WaysIn

VISITORS = 300  # of the app, who take longer to make than readers do


def degraded_pages(site: loaded.Loaded) -> float:
    headers = {"Authorization": f"Bearer {site.key}"}
    metrics = httpx.get(f"{site.running.url}/metrics", headers=headers).raise_for_status().text
    return sum(map(float, re.findall(r"^newsrec_degraded_pages_total (\S+)", metrics, re.M)))


def compare(name: str, way: Callable[[], Run], bare: Callable[[], Run], rounds: int) -> None:
    runs, baselines = [], [bare().rate]
    for _ in range(rounds):
        runs.append(way())
        baselines.append(bare().rate)
    ratios = [run.rate / mean(baselines[n : n + 2]) for n, run in enumerate(runs)]
    rate, p50, p99 = map(median, zip(*runs, strict=True))
    against = f"{load.spread(ratios)} of {median(baselines):,.0f}"
    show(name, f"{rate:,.0f} a second, {against}; p50 {p50:.1f} ms, p99 {p99:.1f} ms")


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
    seconds, rounds = options.seconds, options.rounds

    def wanted(rows: dict) -> list[tuple[str, Callable]]:
        return [row for row in rows.items() if row[0] in (options.ways or rows)]

    with loaded.running(options) as site, load.baseline(options.baseline.resolve(), site) as bare:
        ways_in = WaysIn(site, options.readers)
        unranked = partial(wrk, bare, ways_in.pages("recommended"), seconds)

        def run(requests: Callable[[], list[load.Request]]) -> Run:
            return wrk(site.running.url, requests(), seconds)

        degraded_before = degraded_pages(site)
        for name, requests in wanted(ways_in.by_name() | AppRequests(site, VISITORS).by_name()):
            compare(name, partial(run, requests), unranked, rounds)
        sendings = {"events": events.one_round}
        sendings |= {
            f"event-{way}": partial(events.one_round_of_singles, way=way)
            for way in single_events.WAYS
        }
        for name, one_round in wanted(sendings):
            events.show_rounds(name, [one_round(site, seconds) for _ in range(rounds)])
        # Last, since new articles would change the other rows' pages.
        for name, requests in wanted({"publishing": ways_in.new_articles}):
            compare(name, partial(run, requests), unranked, rounds)
        show("degraded pages", f"{degraded_pages(site) - degraded_before:.0f}")


if __name__ == "__main__":
    main()
