"""Whether memory stays flat under steady pages, events and new articles.

python -m benchmarks.soak DATA [--home FOLDER] [--minutes 30] [--pages 50] [--events 100]

The run is cut in six. The first part warms up, and the second is the baseline for the rest. The
same 200 readers keep coming, so that Redis has nobody new to remember.
"""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from statistics import median

import orjson
import psutil

from benchmarks import loaded, traffic
from benchmarks.site import show

PARTS = 6
READERS = 200
BATCH = 50
SECONDS_A_SAMPLE = 5
SECONDS_AN_ARTICLE = 20


def megabytes_by_role(site: loaded.Loaded) -> Counter[str]:
    """Anonymous memory, since the pages of files come and go with the kernel's cache."""
    sizes: Counter[str] = Counter()
    for process in site.installation.processes():
        with suppress(psutil.Error):
            role = process.name()
            memory = process.memory_info()
            sizes[role] += (memory.rss - memory.shared) // 10**6
    return sizes


def article() -> traffic.Request:
    fields = orjson.dumps(traffic.made_up_article())
    return traffic.Request("PUT", f"/articles/soak-{random.getrandbits(60)}", fields)


def report(samples: list[Counter[str]]) -> None:
    size = len(samples) // PARTS
    parts = [samples[start : start + size] for start in range(0, size * PARTS, size)]
    for role in sorted(samples[-1]):
        medians = [median(sample[role] for sample in part) for part in parts]
        growth = f"{medians[-1] / medians[1]:8.2f}× the second"
        show(f"{role}, MB", "".join(f"{each:7.0f}" for each in medians) + growth)


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--pages", type=float, default=50, help="a second")
    parser.add_argument("--events", type=float, default=100, help="a second")
    options = parser.parse_args()
    with loaded.running(options) as site, ThreadPoolExecutor(3) as threads:
        readers, seconds = site.readers[:READERS], options.minutes * 60
        loads = {
            "pages": (partial(traffic.page, readers), options.pages),
            "batches": (partial(traffic.reads, site, readers, BATCH, 0), options.events / BATCH),
            "articles": (article, 1 / SECONDS_AN_ARTICLE),
        }
        sending = {
            name: threads.submit(traffic.send, site, make, seconds, rate)
            for name, (make, rate) in loads.items()
        }
        samples, end = [], time.monotonic() + seconds
        while time.monotonic() < end:
            samples.append(megabytes_by_role(site))
            time.sleep(SECONDS_A_SAMPLE)
        report(samples)
        for name, answers in sending.items():
            show(f"{len(answers.result().milliseconds):,} {name}", str(answers.result()))


if __name__ == "__main__":
    main()
