"""A site whose home is a small disk, in a mount namespace that needs no root."""

import itertools
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.processes import Installation, eventually

pytestmark = pytest.mark.boots

NAMESPACE = ("unshare", "--user", "--map-root-user", "--mount")
CHECK = """
from django.db import connection
from newsrec.storage import mongo
from newsrec.storage.log.database import reading
with reading() as log:
    print(log.exec_driver_sql("PRAGMA integrity_check").scalar())
print(*connection.cursor().execute("PRAGMA integrity_check").fetchone())
print(all(mongo.database().validate_collection(name)["valid"] for name in ("articles", "search")))
"""


@pytest.fixture
def disk(tmp_path):
    """An installation on it, and the path by which this process reaches its home."""
    mount = 'mount -t tmpfs -o size=1g small "$0" && echo mounted && exec cat'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*NAMESPACE, "sh", "-c", mount, tmp_path], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("This machine allows no user namespaces")
        site = Installation(tmp_path, minute_seconds=1)
        site.prefix = ("nsenter", f"--target={holder.pid}", "-U", "-m", "--preserve-credentials")
        yield site, Path(f"/proc/{holder.pid}/root{tmp_path}")


def fill(file):
    with suppress(OSError), file.open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(1 << 20))


def test_writes_are_refused_pages_go_on_and_all_recovers(disk):
    site, home = disk
    kept, numbers = {"events": 0, "articles": [], "readers": []}, itertools.count()

    def send_event():
        event = {"reader_id": f"r{next(numbers)}", "article_id": "first", "type": "read"}
        answer = http.post("/events", json=[event])
        kept["events"] += answer.is_success
        return answer

    def put(kind, **fields):
        answer = http.put(f"/{kind}/{(id := f'n{next(numbers)}')}", json=fields)
        kept[kind] += [id] if answer.is_success else []
        return answer

    writes = (
        send_event,
        lambda: put("readers", age=30),
        lambda: put("articles", title="Long", body=os.urandom(49_000).hex()),
    )

    def is_refused(write):
        fill(home / "filler")  # again, since a store may have freed a little
        if (answer := write()).is_success:
            return False
        assert (answer.status_code, "Retry-After" in answer.headers) == (503, True)
        return True

    def page():
        return http.get(f"/readers/p{next(numbers)}/recommended").raise_for_status().json()

    with (
        site.up("--only=web,stream,live,scheduler") as running,
        running.client(site.editors_key()) as http,
    ):
        # MongoDB makes no index with less than 500 MB to spare, so the disk shrinks only now.
        subprocess.run([*site.prefix, "mount", "-o", "remount,size=150m", site.home], check=True)
        http.put("/articles/first", json={"title": "First"}).raise_for_status()
        # The log numbers these articles now, so that MongoDB is the one to refuse them.
        seen = [{"reader_id": "r", "article_id": f"n{n}", "type": "impression"} for n in range(999)]
        http.post("/events", json=seen).raise_for_status()
        assert all(write().is_success for write in writes)
        eventually(lambda: page()["items"])
        for write in writes:
            eventually(lambda write=write: is_refused(write), 120)
            assert page()["items"]
        eventually(lambda: fill(home / "filler") or page().get("degraded"))
        assert page()["items"]

        (home / "filler").unlink()
        for write in writes:
            eventually(lambda write=write: write().is_success, 90)
        eventually(lambda: not page().get("degraded"))
        for kind in ("articles", "readers"):
            assert all(http.get(f"/{kind}/{id}").is_success for id in kept[kind])

        def reads_by_hot_value():
            items = http.get("/hot?limit=1").raise_for_status().json()["items"]
            return [round(item["hot_value"]) for item in items if item["id"] == "first"]

        eventually(lambda: reads_by_hot_value() == [kept["events"]], 60)
        site.run("backup", site.home / "backup")
        checked = site.run("shell", "--no-imports", "--command", CHECK)
        assert checked.stdout.split() == ["ok", "ok", "True"]
        assert running.process.poll() is None
