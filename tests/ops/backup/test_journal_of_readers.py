"""What readers have taken back stays so, when a backup from before is restored."""

import pytest

from newsrec.accounts import profiles, reader_accounts, readers
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.models import Account, Block, Mute, OptOut, ReaderProfile, SocialAccount
from newsrec.pages import audience
from newsrec.social import follows
from newsrec.social.changes import RelationChange
from newsrec.storage.log import erasures
from newsrec_core.time import MINUTE, SECOND

pytestmark = pytest.mark.slow


def read(site, *reader_ids, time=None):
    time = (time or clock.now()) / SECOND
    return site.send(
        *({"reader_id": id, "article_id": "a", "type": "read", "time": time} for id in reader_ids)
    )


def test_erased_readers_stay_erased_under_every_id_that_they_had(site, backups, pass_time):
    before = clock.now() - MINUTE
    read(site, "stays", "erased", "phone", "account", "kiosk", "reborn", time=before)
    site.profile("erased", email="erased@example.com")
    reader_accounts.create("account@example.com", "a password", "account", None)
    readers.merge("kiosk", "account")
    readers.erase("reborn")
    pass_time(SECOND)
    read(site, "kiosk", "reborn")  # new histories, which the backup has
    site.profile("reborn", age=30)
    backup = backups.make()

    read(site, "newcomer", time=before)
    read(site, "newcomer", time=(ahead := clock.now() + 2 * MINUTE))
    readers.merge("phone", "account")
    for id in ("erased", "account", "newcomer"):
        site.http.delete(f"/readers/{id}").raise_for_status()
    erased_at = clock.now()
    pass_time(MINUTE)
    for folder in (config().home, backup.parent):
        [journal] = folder.glob("*.journal")
        assert journal.stat().st_mode & 0o077 == 0
        assert not any(f'"{id}"' in journal.read_text() for id in ("erased", "phone", "newcomer"))

    assert "Readers erased: 3" in backups.restore(backup)
    assert set(erasures.reader_ids()) == {"stays", "kiosk", "reborn"}
    assert [each.id for each in ReaderProfile.objects.all()] == ["reborn"]
    assert not Account.objects.exists()
    read(site, "erased", "phone", "account", "newcomer", time=before)
    read(site, "newcomer", time=ahead)
    assert set(erasures.reader_ids()) == {"stays", "kiosk", "reborn"}
    read(site, "erased", time=erased_at + SECOND)  # as when the days since the backup are imported
    assert "erased" in set(erasures.reader_ids())


def test_opt_outs_blocks_and_privacy_are_as_readers_last_left_them(site, backups):
    read(site, "out", "back", "undecided", "phone", "account", "tablet", "other", "ann", "bob")
    reader_accounts.create("back@example.com", "a password", "back", False)
    for id in ("back", "tablet"):
        profiles.set_profiling(id, False)
    follows.change(RelationChange("ann", "other", "block"))
    backup = backups.make()

    reader_accounts.set_profiling(Account.objects.get(), True)
    readers.merge("phone", "account")
    readers.merge("tablet", "other")
    for id in ("out", "undecided", "account", "newcomer", "latecomer"):
        site.http.put(f"/readers/{id}/opt-out").raise_for_status()
    for id in ("back", "undecided"):
        site.http.delete(f"/readers/{id}/opt-out").raise_for_status()
    follows.change(RelationChange("ann", "other", "block", stands=False))
    follows.change(RelationChange("ann", "bob", "block"))
    follows.change(RelationChange("ann", "newcomer", "block"))
    follows.change(RelationChange("bob", "author:Jo Bloggs", "mute"))
    follows.set_up("bob", shares_activity=False, notifications=False)

    assert "the backup doesn't have their readers: 1" in backups.restore(backup)
    readers.merge("newcomer", "signed-in")
    opted_out = {each.reader_id for each in OptOut.objects.all()}
    assert opted_out == {"out", "phone", "account", "tablet", "other", "signed-in"}
    assert audience.admitted(["latecomer", "undecided"]) == ["undecided"]
    assert Account.objects.get().profiling is True
    assert [(each.reader.id, each.other.id) for each in Block.objects.all()] == [("ann", "bob")]
    assert [(each.reader.id, each.other.name) for each in Mute.objects.all()] == [
        ("bob", "Jo Bloggs")
    ]
    bob = SocialAccount.objects.get(id="bob")
    assert (bob.shares_activity, bob.push_off_at) == (False, pytest.approx(clock.now(), abs=MINUTE))


def test_a_new_password_ends_no_other_that_was_merged_into_its_reader(site, backups):
    _, bob = (reader_accounts.create(f"{id}@example.com", "old", id, None) for id in ("ann", "bob"))
    backup = backups.make()
    readers.merge("ann", "bob")
    reader_accounts.set_password(bob, "a new password")
    backups.restore(backup)
    usable = {each.reader_id: each.has_usable_password() for each in Account.objects.all()}
    assert usable == {"ann": True, "bob": False}
