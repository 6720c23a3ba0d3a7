"""What refusing input past each limit costs, beside taking input that is within it.

python -m benchmarks.limits [files] [requests] [--only NAME...]

Times are CPU seconds. Each file is read by a new process, and its memory is the peak of that one,
with its imports, or of the child that opens a workbook. A request's is the rise of a web process's.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.files import oversized as files
from tests.files.capped_reading import read_capped
from tests.web.api import oversized as requests
from tests.web.api.serving import Served, serving

Cost = tuple[float, float]  # seconds and megabytes


def file_costs(folder: Path, only: list[str]) -> Iterator[tuple[str, list[Cost]]]:
    chosen = {name: limit for name, limit in files.LIMITS.items() if name in (only or [name])}
    written = []
    for limit in chosen.values():
        for size in (limit.within, limit.past):
            limit.write(path := folder / f"{len(written)}{limit.suffix}", size)
            written.append((limit.reader, path))
    results = read_capped(folder, *written)
    for name, within, past in zip(chosen, results[::2], results[1::2], strict=True):
        assert within["kept"] and chosen[name].says in past["said"], (name, within, past)
        yield name, [(each["seconds"], each["megabytes"]) for each in (within, past)]


def request_costs(folder: Path, only: list[str]) -> Iterator[tuple[str, list[Cost]]]:
    with serving(folder / "home") as served:
        for name, limit in requests.limits().items():
            if name in (only or [name]):
                yield name, [_cost(served, limit, each) for each in (limit.within, limit.past)]


def _cost(served: Served, limit: requests.Limit, content: object) -> Cost:
    process = Path("/proc", str(served.worker.pid))
    (process / "clear_refs").write_text("5")  # which resets the peak
    held, started = served.worker.memory_info().rss, sum(served.worker.cpu_times()[:2])
    answer = limit.send(served.http, content)
    assert answer.is_success if content is limit.within else answer.status_code == limit.status
    [kilobytes] = re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text())
    return sum(served.worker.cpu_times()[:2]) - started, (int(kilobytes) * 1024 - held) / 1e6


def main() -> None:
    measures = {"files": file_costs, "requests": request_costs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(measures))
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME")
    options = parser.parse_args()
    for kind in options.kinds:
        print(f"\n{kind:32}{'within':>19}{'past':>19}")
        with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as folder:
            for name, costs in measures[kind](Path(folder), options.only):
                figures = "".join(f"{seconds:8.2f} s{mb:6.0f} MB" for seconds, mb in costs)
                print(f"{name:32}{figures}", flush=True)


if __name__ == "__main__":
    main()
