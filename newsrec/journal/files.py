"""Reads and writes a journal's file, which has a line an entry: a signature, a space and JSON.

The signature's key is the log's salt, which is in the backup and not in the file. So a line that
is damaged, or was written by someone who can't read the backup, is never applied.
"""

import fcntl
import hmac
import mmap
import os
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

import orjson

from newsrec.base import drafts
from newsrec.models import JournalEntry

FIELDS = ("id", "time", "kind", "subject", "details")


class Contents(NamedTuple):
    entries: list[JournalEntry]
    damaged_lines: int


def name_of(salt: str, restore: str = "") -> str:
    """Returns the name of a site's file. A restored site has its own, as the original may go on."""
    site = _signature(b"name", salt)[:8].decode()
    return f"newsrec-{site}{restore and '-'}{restore}.journal"


def in_folder(folder: Path, salt: str) -> list[Path]:
    """Returns the folder's journal files of this site, and of any that was restored from it."""
    return sorted(folder.glob(name_of(salt).replace(".", "*.")))


def read(path: Path, salt: str) -> Contents:
    with path.open("rb") as file:
        return _contents(file, salt)


def update(path: Path, salt: str) -> None:
    """Appends the table's entries that the file lacks, and makes the file if need be."""
    with open(path, "a+b", opener=_open_privately) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        last_line = _last_whole_line(file)
        if lacking := _lacking(file, last_line, salt):
            file.writelines(_line(each, salt) for each in lacking)
            file.flush()
            os.fsync(file.fileno())
    if not last_line:
        drafts.sync(path.parent)


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)


def _last_whole_line(file: BinaryIO) -> bytes:
    """Returns the last line, after cutting off any that a crash or a full disk left unfinished."""
    if not (size := os.fstat(file.fileno()).st_size):
        return b""
    with mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ) as content:
        end = content.rfind(b"\n") + 1
        line = content[content.rfind(b"\n", 0, max(end - 1, 0)) + 1 : end]
    if end < size:
        file.truncate(end)
    return line


def _lacking(file: BinaryIO, last_line: bytes, salt: str) -> list[JournalEntry]:
    stored = JournalEntry.objects.order_by("number")
    if (last := _parsed(last_line, salt)) and (known := stored.filter(id=last.id).first()):
        return list(stored.filter(number__gt=known.number))
    # The file is new or damaged, or the database was put back by other means than a restore.
    file.seek(0)
    written = {each.id for each in _contents(file, salt).entries}
    return [each for each in stored if each.id not in written]


def _contents(lines: Iterable[bytes], salt: str) -> Contents:
    parsed = [_parsed(line, salt) for line in lines if line.endswith(b"\n")]
    entries = [each for each in parsed if each]
    return Contents(entries, len(parsed) - len(entries))


def _line(entry: JournalEntry, salt: str) -> bytes:
    text = orjson.dumps({name: getattr(entry, name) for name in FIELDS})
    return b"%s %s\n" % (_signature(text, salt), text)


def _parsed(line: bytes, salt: str) -> JournalEntry | None:
    signature, _, text = line.rstrip().partition(b" ")
    return JournalEntry(**orjson.loads(text)) if signature == _signature(text, salt) else None


def _signature(text: bytes, salt: str) -> bytes:
    return hmac.digest(salt.encode(), text, "sha256")[:16].hex().encode()
