"""Runs a command in a fork of a process that has loaded the libraries, but none of the product.

Loading them is most of a short command's time.
"""

import multiprocessing
import os
import runpy
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from subprocess import CompletedProcess

# None of these reads Django's settings, or starts a thread, as it is imported.
LIBRARIES = [
    *("celery.app.base", "django.contrib.admin", "django.db.migrations.executor", "httpx"),
    *("numba", "polars", "psycopg", "pymongo", "redis", "scipy.sparse", "sqlalchemy"),
    *("alembic.command", "pydantic_settings", "sqlalchemy.dialects.sqlite", "xlsxwriter"),
]
CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(LIBRARIES)


def run(arguments: Sequence[str], environment: Mapping[str, str]) -> CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = CONTEXT.Process(target=_main, args=(arguments, environment, outputs))
        process.start()
        process.join(300)
        process.kill()
        assert process.exitcode is not None, f"{arguments} didn't end"
        return CompletedProcess(arguments, process.exitcode, *map(Path.read_text, outputs))


def _main(arguments: Sequence[str], environment: Mapping[str, str], outputs: list[Path]) -> None:
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv, sys.dont_write_bytecode = ["newsrec", *arguments], False
    runpy.run_module("newsrec", run_name="__main__")
