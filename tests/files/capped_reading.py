"""Reads files as the commands and the desk do, in a process that has a cap on its memory.

python -m tests.files.capped_reading READER PATH [READER PATH ...]

It prints a line of JSON for each: the rows kept, what was said of the rest, and the cost.
"""

import json
import os
import re
import resource
import subprocess
import sys
from multiprocessing import get_context
from pathlib import Path

import django

from newsrec.base.child import environment, python
from newsrec.base.errors import UserError

CAP = 1_000_000_000


def read_capped(home, *files):
    """Each file is a reader's name and a path."""
    # Every thread's stack counts towards the cap, and these libraries start one for each core.
    threads = dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"), "2")
    settings = {"NEWSREC_HOME": str(home), "DJANGO_SETTINGS_MODULE": "newsrec.settings"}
    command = python(__name__, *(str(part) for file in files for part in file))
    done = subprocess.run(
        command, env=environment() | threads | settings, capture_output=True, timeout=900
    )
    assert done.returncode == 0, (done.stdout + done.stderr[:2000]).decode()
    return [json.loads(line) for line in done.stdout.splitlines()]


def _readers():
    from newsrec.articles.fields import ARTICLES
    from newsrec.files.read import read_table
    from newsrec.imports import from_feeds, uploads
    from newsrec.models import Upload
    from newsrec.ops.backup import archive
    from newsrec.sources.polling import sources

    def table(path):
        batches = [(len(batch.rows), batch.rejected[:1]) for batch in read_table(path, ARTICLES)]
        return sum(kept for kept, _ in batches), [bad for _, first in batches for bad in first]

    def upload(path):
        file = Upload(name=path.name, content=path.read_bytes(), timezone="UTC", encoding="utf-8")
        contents = uploads._read(file, site="")
        return len(contents.rows), contents.rejected

    def feed(path):
        return len(from_feeds.feed_in(str(path)).entries), []

    def opml(path):
        return len(sources.listed_in(str(path))), []

    def backup(path):
        with archive.reading(path):
            return 1, []

    return {reader.__name__: reader for reader in (table, upload, feed, opml, backup)}


def _peak_kilobytes():
    """Of this process or a child. Its own `ru_maxrss` would start at its parent's."""
    [own] = re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return max(int(own), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)


def _report(reader, path):
    try:
        kept, said = reader(path)
    except UserError as error:
        kept, said = 0, [error]
    cost = {"seconds": sum(os.times()[:4]), "megabytes": _peak_kilobytes() * 1024 / 1e6}
    print(json.dumps({"kept": kept, "said": " ".join(map(str, said)), **cost}), flush=True)


def _main(arguments):
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))
    django.setup()
    readers = _readers()
    # A fork for each has a peak of its own. Polars has started no thread yet.
    for name, path in zip(arguments[::2], arguments[1::2], strict=True):
        fork = get_context("fork").Process(target=_report, args=(readers[name], Path(path)))
        fork.start()
        fork.join()
        assert fork.exitcode == 0, path


if __name__ == "__main__":
    _main(sys.argv[1:])
