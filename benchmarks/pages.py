"""How many pages one web process serves, beside a view that ranks nothing. It needs `wrk`.

python -m benchmarks.pages DATA [--home FOLDER] [--readers 2000] [--rounds 5] [--seconds 5]

Eight connections ask for each reader's page in turn. The baseline and the two pages take turns,
round after round, so that a machine whose speed wanders treats them alike.
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import quote

import httpx

from benchmarks import loaded
from benchmarks.site import show
from newsrec.base.addresses import redis_url
from newsrec.base.child import python
from newsrec.base.config import Config
from tests.support.processes import eventually, free_port

_SCRIPT = """
local asked, last = {}, 0
function init(given)
  wrk.headers.Authorization = "Bearer " .. given[1]
  for id in io.lines(given[2]) do
    table.insert(asked, wrk.format(nil, "/api/v1/readers/" .. id .. "/recommended"))
  end
end
function request() last = last + 1 return asked[(last - 1) % #asked + 1] end
"""
_MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}


class Run(NamedTuple):
    rate: float
    p50: float
    p99: float


def wrk(url: str, script: Path, key: str, readers: Path, seconds: int) -> Run:
    command = ["wrk", "-t1", "-c8", f"-d{seconds}s", "--latency", "-s", script, url]
    printed = subprocess.check_output([*command, "--", key, readers], text=True)
    if "Non-2xx" in printed or "Socket errors" in printed:
        raise SystemExit(printed)
    [rate] = re.findall(r"Requests/sec: +(\S+)", printed)
    times = re.findall(r"^ +(?:50|99)% +([\d.]+)(\w+)", printed, re.MULTILINE)
    return Run(float(rate), *(float(time) * _MILLISECONDS[unit] for time, unit in times))


def baseline(module: Path, site: loaded.Loaded) -> AbstractContextManager[str]:
    """Serves the baseline, on the site's own Redis, and gives its address."""
    redis = redis_url(Config(home=site.installation.home))
    environment = os.environ | {"REDIS_URL": redis, "PYTHONDONTWRITEBYTECODE": "1"}
    options = ("--interface=wsgi", "--blocking-threads=4", f"--working-dir={module.parent}")
    app = f"{module.stem}:app"
    return _served(app, options, environment, "/api/v1/readers/first/recommended")


def threaded(threads: int, site: loaded.Loaded) -> AbstractContextManager[str]:
    """Serves the same site from a second process that has no greenlets, and gives its address."""
    environment = site.installation.environment | {"THREADS": str(threads)}
    options = ("--interface=asginl", "--no-ws", "--http=1")
    return _served("benchmarks.threaded_site:app", options, environment, "/readyz")


@contextmanager
def _served(app: str, options: Sequence[str], environment: dict, probe: str) -> Iterator[str]:
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = python("granian", *options, f"--port={port}", "--no-log", app)
    with subprocess.Popen(command, env=environment) as server:
        try:
            eventually(lambda: _answers(url + probe), 120)
            yield url
        finally:
            server.terminate()


def _answers(url: str) -> bool:
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False


def degraded_pages(site: loaded.Loaded) -> float:
    headers = {"Authorization": f"Bearer {site.key}"}
    metrics = httpx.get(f"{site.running.url}/metrics", headers=headers).raise_for_status().text
    return sum(map(float, re.findall(r"^newsrec_degraded_pages_total (\S+)", metrics, re.M)))


def compare(
    options: argparse.Namespace,
    site: loaded.Loaded,
    bare: str,
    others: dict[str, str],
    folder: Path,
) -> None:
    readers, ranked, hot = folder / "readers.txt", folder / "ranked.lua", folder / "hot.lua"
    readers.write_text("".join(f"{quote(id, '')}\n" for id in site.readers[: options.readers]))
    ranked.write_text(options.script.read_text() if options.script else _SCRIPT)
    hot.write_text(ranked.read_text().replace("/recommended", "/hot"))
    loads = {
        "baseline": (bare, ranked),
        "recommended": (site.running.url, ranked),
        "hot": (site.running.url, hot),
    }
    for name, url in others.items():
        loads |= {f"recommended, {name}": (url, ranked), f"hot, {name}": (url, hot)}
    degraded_before = degraded_pages(site)
    rounds = [
        {name: wrk(*load, site.key, readers, options.seconds) for name, load in loads.items()}
        for _ in range(options.rounds)
    ]
    for name in loads:
        rate, p50, p99 = map(median, zip(*(runs[name] for runs in rounds), strict=True))
        ratios = [runs[name].rate / runs["baseline"].rate for runs in rounds]
        spread = f"{median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"
        show(name, f"{rate:,.0f} a second, {spread}; p50 {p50:.1f} ms, p99 {p99:.1f} ms")
    show("degraded pages", f"{degraded_pages(site) - degraded_before:.0f}")


def main() -> None:
    parser = loaded.parser(__doc__)
    parser.add_argument("--readers", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=5)
    own = Path(__file__).with_name("bare_page.py")
    parser.add_argument("--baseline", type=Path, default=own, help="a module with a WSGI `app`")
    parser.add_argument("--script", type=Path, help="for wrk; it gets a key and a file of ids")
    parser.add_argument(
        "--threads", type=int, nargs="*", default=[], help="also try without greenlets"
    )
    options = parser.parse_args()
    with (
        loaded.running(options) as site,
        baseline(options.baseline.resolve(), site) as bare,
        tempfile.TemporaryDirectory() as folder,
        ExitStack() as stack,
    ):
        others = {f"threads: {n}": stack.enter_context(threaded(n, site)) for n in options.threads}
        compare(options, site, bare, others, Path(folder))


if __name__ == "__main__":
    main()
