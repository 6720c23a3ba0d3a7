"""Puts eight connections' load on a server with `wrk`, and serves the baseline to compare with."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

from benchmarks.loaded import Loaded
from newsrec.base.addresses import redis_url
from newsrec.base.child import python
from newsrec.base.config import Config
from tests.support.processes import eventually, free_port

OWN_BASELINE = Path(__file__).with_name("bare_page.py")
_SCRIPT = """
local asked, last = {}, 0
function init(given)
  for each in io.open(given[1]):read("*a"):gmatch("%Z+") do table.insert(asked, each) end
end
function request() last = last + 1 return asked[(last - 1) % #asked + 1] end
"""
_MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}


class Request(NamedTuple):
    path: str
    headers: Mapping[str, str] = {}
    body: object = None  # a form if it is bytes, or else JSON
    method: str = "POST"  # if it has a body

    def as_sent_to(self, url: str) -> str:
        method, body, headers = "GET", "", {"Host": urlsplit(url).netloc, **self.headers}
        if self.body is not None:
            if isinstance(self.body, bytes):
                body, kind = self.body.decode(), "application/x-www-form-urlencoded"
            else:
                body, kind = json.dumps(self.body), "application/json"
            method = self.method
            headers |= {"Content-Type": kind, "Content-Length": str(len(body))}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"{method} {self.path} HTTP/1.1\r\n{lines}\r\n{body}"


class Run(NamedTuple):
    rate: float
    p50: float
    p99: float


def wrk(url: str, requests: Sequence[Request], seconds: int) -> Run:
    """Sends the requests in turn, again and again. It stops the benchmark if any fails."""
    with tempfile.TemporaryDirectory() as folder:
        script, asked = Path(folder, "load.lua"), Path(folder, "requests")
        script.write_text(_SCRIPT)
        asked.write_bytes("\0".join(each.as_sent_to(url) for each in requests).encode())
        command = ["wrk", "-t1", "-c8", f"-d{seconds}s", "--latency", "-s", script, url]
        printed = subprocess.check_output([*command, "--", asked], text=True)
    if "Non-2xx" in printed or "Socket errors" in printed:
        raise SystemExit(f"{requests[0].path}\n{printed}")
    [rate] = re.findall(r"Requests/sec: +(\S+)", printed)
    times = re.findall(r"^ +(?:50|99)% +([\d.]+)(\w+)", printed, re.MULTILINE)
    return Run(float(rate), *(float(time) * _MILLISECONDS[unit] for time, unit in times))


def spread(ratios: Sequence[float]) -> str:
    return f"{median(ratios):.2f}× ({min(ratios):.2f} to {max(ratios):.2f})"


def baseline(module: Path, site: Loaded) -> AbstractContextManager[str]:
    """Serves a module's WSGI `app` on the site's own Redis, and gives its address."""
    redis = redis_url(Config(home=site.installation.home))
    environment = os.environ | {"REDIS_URL": redis, "PYTHONDONTWRITEBYTECODE": "1"}
    options = ("--interface=wsgi", "--blocking-threads=4", f"--working-dir={module.parent}")
    return served(f"{module.stem}:app", options, environment, "/api/v1/readers/first/recommended")


@contextmanager
def served(app: str, options: Sequence[str], environment: dict, probe: str) -> Iterator[str]:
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
