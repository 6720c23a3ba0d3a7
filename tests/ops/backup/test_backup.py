"""`format-1.backup` is a tiny made-up site on SQLite. Never make it again: it stands for users'."""

import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from django.test import override_settings

from newsrec.base.child import python
from newsrec.base.errors import UserError
from newsrec.experiments.metrics import AT
from newsrec.notifications.highlights.subscriptions import address_hash
from newsrec.ops.backup.archive import MANIFEST, Archive, reading
from newsrec.ops.backup.backups import restore
from newsrec.storage.lease import Lease
from tests.ops.backup.contents import rows_in
from tests.support.processes import Installation, eventually
from tests.support.running import ids, send, stock

FORMAT_1 = Path(__file__).with_name("format-1.backup")


def test_the_first_format_comes_back_whole_on_postgresql(tmp_path, postgres_url):
    site = Installation(tmp_path / "home", database_url=postgres_url)
    site.call("restore", FORMAT_1)
    site.call("backup", again := tmp_path / "again.backup")
    before, after = rows_in(FORMAT_1), rows_in(again)
    assert sum(map(bool, before.values())) > 20
    [count] = before["newsrec_experimentcount"]
    count["marks"]["events"] = 0  # a running experiment's time spent is measured again
    added = [AT["walls"]] * 3  # and it gains three metrics, which nobody can have had
    for arm, moments in count["moments"].items():
        count["moments"][arm] = np.insert(np.insert(moments, added, 0, 0), added, 0, 1).tolist()
    for unit in before["newsrec_experimentunit"]:
        unit["row"] = np.insert(np.frombuffer(unit["row"], "<i4"), added, 0).tobytes()
    for article in before["articles"]:  # each is analysed again, by today's method
        del article["analysis"], article["revision"], article["changed_at"]
    before["newsrec_trigger"] = before.pop("newsrec_cue")
    for table, rows in before.items():
        kept = zip(after[table], rows, strict=True)
        assert [{name: new[name] for name in old} for new, old in kept] == rows, table
    with reading(FORMAT_1) as old, reading(again) as new:
        assert new.manifest["secret_key"] == old.manifest["secret_key"]
        assert new.manifest["log"]["serials"].items() >= old.manifest["log"]["serials"].items()
    assert again.stat().st_mode & 0o077 == 0


@pytest.mark.boots
def test_an_earlier_versions_mail_is_known_by_the_restored_sites_secret(tmp_path):
    mailed = {
        "django/newsrec_subscription": {
            **{"id": 1, "reader_id": "ann", "email": "ann@example.com", "hour": 7},
            **{"language": "en", "token": "t", "asked_at": 1, "confirmed_at": 2},
        },
        "django/newsrec_mailing": {
            **{"id": 1, "reader_id": "ann", "request_id": "r", "time": 3, "articles": b"[1]"},
        },
    }
    with zipfile.ZipFile(FORMAT_1) as old, zipfile.ZipFile(path := tmp_path / "b", "w") as new:
        for name in old.namelist():
            if row := mailed.get(name):
                Archive(new, {}).put_rows(name, list(row), [row.values()])
            else:
                new.writestr(name, old.read(name))
    (site := Installation(tmp_path / "home")).call("restore", path)
    secret = (site.home / "secret_key").read_text()
    with override_settings(SECRET_KEY=secret):
        expected = address_hash("ann@example.com")
    assert site.rows("django", "SELECT address_hash FROM newsrec_mailing") == [(expected,)]


@pytest.mark.boots
def test_a_live_sites_backup_serves_on_in_a_new_home_after_a_restore_was_cut_short(tmp_path):
    old, new, file = Installation(tmp_path / "old"), Installation(tmp_path / "new"), tmp_path / "b"
    old.environment["NEWSREC_RETENTION_DAYS"] = "0"
    with old.up("--only=web") as running, running.client(key := old.insert_key()) as http:
        read, *others = stock(old, 21)
        send(http, ["ann"], read, "read")
        served = ids(http, "/readers/ann/recommended")
        old.call("backup", file)
    new.call("admin", "reset-password")
    with subprocess.Popen(python("newsrec", "restore", str(file)), env=new.environment) as first:
        eventually((new.home / "restoring").exists)
        first.kill()
    assert "hasn't finished" in new.call("key", "list", check=False).stderr
    new.call("restore", file)
    assert (new.home / "newsrec.env").read_text() == "NEWSREC_RETENTION_DAYS=0\n"
    with new.up("--only=web") as running, running.client(key) as http:
        assert sorted(served + ids(http, "/readers/ann/recommended")) == others


def test_a_running_sites_redis_is_left_alone(empty_stores):
    empty_stores()
    with Lease("fold").taken(wait=False), reading(FORMAT_1) as archive:
        with pytest.raises(UserError, match="A running site uses this Redis"):
            restore(archive)
        assert Lease("fold").is_held()


def test_a_home_with_data_is_left_alone(site):
    site.stock(1)
    with pytest.raises(UserError, match="already has data"), reading(FORMAT_1) as archive:
        restore(archive)
    assert site.ids("ann") == ["a000"]


def test_a_damaged_file_is_refused(tmp_path):
    whole, path = FORMAT_1.read_bytes(), tmp_path / "damaged"
    with zipfile.ZipFile(FORMAT_1) as file:
        middles = [
            each.header_offset + 50 + len(each.filename) + each.compress_size // 2
            for each in file.infolist()
            if each.compress_size > 100
        ]
        with zipfile.ZipFile(path, "w") as partial:
            partial.writestr(MANIFEST, file.read(MANIFEST))
    flipped = (whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :] for at in middles)
    for content in (path.read_bytes(), b"", whole[: len(whole) // 2], *flipped):
        path.write_bytes(content)
        with pytest.raises(UserError, match="is damaged"), reading(path):
            pass
