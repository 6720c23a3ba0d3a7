"""What metrics and request ids add to each request, beside Django's finding its route.

python benchmarks/monitoring.py
"""

import os
import tempfile
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import django

PATH = "/api/v1/readers/12345/recommended"


def microseconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=200, repeat=100)) / 200 * 1e6


def answer(environ: dict[str, str], start_response: Callable[..., object]) -> list[bytes]:
    start_response("200 OK", [("Content-Type", "application/json")])
    return []


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
    django.setup()
    from django.urls import resolve

    from newsrec.base.config import config
    from newsrec.base.metrics import metrics
    from newsrec.web.monitoring.requests import instrumented

    request = ({"PATH_INFO": PATH, "REQUEST_METHOD": "GET"}, lambda status, headers: None)
    counted = instrumented(answer, replace(config(), access_log=False))
    with tempfile.TemporaryDirectory() as folder:
        metrics.start(Path(folder))
        added = microseconds(partial(counted, *request)) - microseconds(partial(answer, *request))
    baseline = microseconds(partial(resolve, PATH))
    print(f"Metrics and the id add {added:.1f} µs; Django resolves the path in {baseline:.1f} µs.")


if __name__ == "__main__":
    main()
