"""Backs a site up, also while it runs, and restores one into an empty home."""

import logging
from pathlib import Path

from django.db import OperationalError

from newsrec import __version__
from newsrec.accounts import admin_account
from newsrec.base import clock
from newsrec.base.config import SETTINGS_FILE, config, given_variables
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.base.time import format_time
from newsrec.base.variables import variable
from newsrec.files.times import parse_time
from newsrec.journal import copies
from newsrec.journal import notes as journal
from newsrec.models import Account, ApiKey, AuditEntry, ReaderProfile, SocialAccount
from newsrec.ops.backup import django_tables, documents, log_tables
from newsrec.ops.backup.archive import Archive, salt_in, writing
from newsrec.ops.backup.replay.journal import replay
from newsrec.ops.runtime import installation
from newsrec.storage import articles, exposure_queue, redis, refresh_barrier
from newsrec.storage.lease import STREAM, Lease
from newsrec.storage.log import erasures, numbers

# The log is last, since the others name its article numbers and say how far they have read it.
_PARTS = (django_tables, documents, log_tables)

logger = logging.getLogger(__name__)


def back_up(path: Path) -> None:
    if path.is_file() and salt_in(path) not in (None, erasures.site_salt()):
        raise UserError(
            f"{path} is a backup of another site than the one in {config().home}. "
            "Check NEWSREC_HOME, or choose another file."
        )
    exposure_queue.drain()
    with writing(path) as archive:
        _keep_journal_in(path.parent)
        archive.manifest |= {"version": __version__, "time": format_time(clock.now())}
        archive.manifest["retention_days"] = config().retention_days
        if not config().secret_key:
            archive.manifest["secret_key"] = Home(config().home).secret_key()
        for part in _PARTS:
            part.save(archive)
    copies.update_in([path.parent])


def restore(archive: Archive) -> list[str]:
    """Loads a backup and applies the journal, and returns the lines of a report.

    A restore that was cut short can be run again.
    """
    home = Home(config().home)
    for part in _PARTS:
        part.check(archive)
    if not home.restoring.exists():
        _check_is_empty(home)
    if refresh_barrier.web_processes() or Lease(STREAM).is_held():
        raise UserError(
            "A running site uses this Redis. Stop it, or set NEWSREC_REDIS_URL or "
            "NEWSREC_REDIS_PREFIX to another."
        )
    home.restoring.touch()
    for part in _PARTS:
        part.load(archive)
    if secret := archive.manifest.get("secret_key"):
        home.keep_secret_key(secret)  # before the migrations, which may hash with it
    installation.migrate()
    redis.forget_all()
    report = replay(archive.folder, parse_time(archive.manifest["time"], "UTC"))
    report += _keep_retention(archive, home)
    if not secret and not config().secret_key:
        report.append(
            "The site had NEWSREC_SECRET_KEY set. Set it here too, or its cookies and links "
            "will stop working."
        )
    home.restoring.unlink()
    return report


def _keep_retention(archive: Archive, home: Home) -> list[str]:
    """Copies the site's retention to a home that sets none, lest the first night delete history."""
    days, name = archive.manifest.get("retention_days"), variable("retention_days")
    path = home.path / SETTINGS_FILE
    if days in (None, config().retention_days) or name in given_variables():
        return []
    path.touch(mode=0o600)
    with path.open("a") as file:  # Its last line may have no end.
        file.write(f"\n{name}={days}\n" if file.tell() else f"{name}={days}\n")
    return [f"{path} now has {name}={days}, as the site had."]


def _keep_journal_in(folder: Path) -> None:
    """Registers a folder for the journal, if it can: a site on a full disk is still backed up."""
    try:
        journal.backup_in(folder)
    except OperationalError as error:
        logger.warning("The journal in %s won't follow later changes: %s", folder, error)


def _check_is_empty(home: Home) -> None:
    """Refuses a home with more than its admin. Any article or event leaves an article number."""
    made = (ApiKey, Account, ReaderProfile, SocialAccount)
    changes = AuditEntry.objects.exclude(
        kind=AuditEntry.Kind.PERSON, subject=admin_account.USERNAME
    )
    if numbers.highest() or changes.exists() or any(m._default_manager.exists() for m in made):
        raise UserError(f"{home.path} already has data. Set NEWSREC_HOME to an empty home.")
    if articles.collection().find_one():  # a new home may have been given another site's
        raise UserError("MongoDB already has data. Set NEWSREC_MONGO_URL to an empty database.")
