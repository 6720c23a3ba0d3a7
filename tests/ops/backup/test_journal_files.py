"""Where the journal is kept, and how a restore finds the one that counts."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connections

from newsrec.accounts import keys
from newsrec.base.config import config
from newsrec.journal import copies, files
from newsrec.models import ApiKey, JournalEntry
from newsrec.ops.backup.replay.search import search
from newsrec.ops.doctor import journal as doctor
from newsrec.storage.log import erasures
from tests.support.processes import eventually

pytestmark = pytest.mark.slow


def make_keys(*names):
    for name in names:
        keys.create(name, "server")


def working():
    return {key.name for key in ApiKey.objects.filter(revoked_at=None)} - {"tests"}


def is_current(folder):
    if not (path := copies.file_in(folder)).exists():
        return False
    entries, damaged_lines = files.read(path, erasures.site_salt())
    stored = JournalEntry.objects.order_by("number")
    return ([each.id for each in entries], damaged_lines) == ([each.id for each in stored], 0)


def test_an_old_backup_leads_to_the_journal_beside_the_latest_and_can_be_restored_twice(backups):
    make_keys("first", "second", "third", "kept")
    oldest = backups.make("1/site.backup")
    keys.revoke("first")
    for day in range(2, 6):
        backups.make(f"{day}/site.backup")
    keys.revoke("second")
    assert not is_current(oldest.parent)

    backups.restore(oldest)
    assert working() == {"third", "kept"}
    keys.revoke("third")
    backups.restore(oldest)
    assert working() == {"kept"}


def test_the_homes_journal_serves_alone_and_without_any_the_restore_says_so(backups, tmp_path):
    make_keys("leaked")
    backup = backups.make().rename(tmp_path / "site.backup")
    shutil.rmtree(tmp_path / "nightly")
    keys.revoke("leaked")
    assert not (tmp_path / "nightly").exists()

    assert "Keys revoked: 1" in backups.restore(backup, home_is_lost=False)
    assert working() == set()
    assert "couldn't know which keys were revoked, readers erased" in backups.restore(backup)
    assert working() == {"leaked"}


def test_what_is_done_in_a_trial_restore_does_not_reach_the_real_site(backups, pass_time):
    make_keys("by the site", "by the trial")
    backup = backups.make()
    backups.restore(backup)
    keys.revoke("by the trial")
    trials = copies.file_in(backup.parent)
    # The stores become the original site's again, which has gone on running.
    JournalEntry.objects.exclude(pk=JournalEntry.objects.first().pk).delete()
    pass_time(1000)
    keys.revoke("by the site")

    assert f"{trials} wasn't applied" in backups.restore(backup)
    assert working() == {"by the trial"}


def test_a_folder_that_could_not_be_written_catches_up(backups, monkeypatch, caplog):
    make_keys("leaked")
    journal = copies.file_in(backups.make().parent)
    journal.unlink()
    journal.mkdir()  # which not even root can append to
    assert keys.revoke("leaked") == 1
    assert is_current(config().home)
    assert f"The journal in {journal.parent} can't be updated" in caplog.text
    assert [str(journal) in each.message for each in doctor.examine()] == [True]

    journal.rmdir()
    backups.lose_the_homes_journal()  # as on a machine that made none of the changes
    monkeypatch.setattr(copies, "CATCH_UP_SECONDS", 0.01)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(copies.keep_current, stop := Event())
        try:
            eventually(lambda: is_current(journal.parent) and is_current(config().home))
        finally:
            stop.set()
    assert ["up to date" in each.message for each in doctor.examine()] == [True]


def test_writers_at_once_leave_each_entry_once_even_after_a_line_was_cut_short(backups):
    make_keys(*(names := [f"key {number}" for number in range(12)]))
    folder = backups.make().parent
    with copies.file_in(folder).open("ab") as file:
        file.write(b'0123 {"id":')

    def revoke(name):
        keys.revoke(name)
        copies.update_in([folder])
        connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(revoke, names))
    assert JournalEntry.objects.count() == 13
    assert is_current(folder)
    assert is_current(config().home)


def test_a_line_that_was_changed_is_left_out_and_reported(backups):
    make_keys("first", "second")
    folder = backups.make().parent
    for name in ("first", "second"):
        keys.revoke(name)
    first, second = (ApiKey.objects.get(name=name).digest for name in ("first", "second"))
    journal = copies.file_in(folder)
    journal.write_text(journal.read_text().replace(first, first[::-1]))
    backups.lose_the_homes_journal()
    JournalEntry.objects.filter(kind="key").delete()

    found = search(folder)
    assert [each.subject for each in found.lacking] == [second]
    assert found.remarks == [f"{journal} has damaged lines, which were left out: 1."]
