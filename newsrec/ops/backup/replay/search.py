"""Finds the journal that belongs to a restored backup, and the entries that the backup lacks."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from newsrec.base.config import config
from newsrec.journal import copies, files
from newsrec.models import JournalEntry
from newsrec.storage.log import erasures

Kind = JournalEntry.Kind


@dataclass(frozen=True)
class Journal:
    path: Path
    entries: list[JournalEntry]  # at least one

    @property
    def restores(self) -> dict[str, int]:
        """The time of each restore that led to this journal's site, keyed by its name."""
        return {each.subject: each.time for each in self.entries if each.kind == Kind.RESTORE}

    @property
    def folders(self) -> list[Path]:
        """The folders that this journal was last known to be kept in."""
        named = [each.details["folders"] for each in self.entries if each.kind == Kind.FOLDERS]
        return list(map(Path, named[-1])) if named else []

    def went_on_after(self, other: "Journal") -> bool:
        """Says whether the other's site was restored from this one's, which then kept running."""
        ours, theirs = self.restores, other.restores
        if not ours.keys() < theirs.keys():
            return False
        return self.entries[-1].time > min(theirs[name] for name in theirs.keys() - ours.keys())


@dataclass(frozen=True)
class FoundJournals:
    journals: list[Journal]  # those that count
    lacking: list[JournalEntry]  # of their entries, those that the backup doesn't have, in order
    remarks: list[str]  # on what couldn't be read, or was passed over


def search(beside: Path) -> FoundJournals:
    """Finds the journals beside the backup, in the home, and in any folder that those name.

    The backup's own rows must be in the stores.
    """
    stored = JournalEntry.objects
    restores = set(stored.filter(kind=Kind.RESTORE).values_list("subject", flat=True))
    remarks: list[str] = []
    everything = _read_all([beside.resolve(), config().home, *copies.backup_folders()], remarks)
    later = [each for each in everything if restores <= each.restores.keys()]
    last_of_each = {each.path.name: each for each in sorted(later, key=lambda j: len(j.entries))}
    journals = []
    for each in later:
        if any(other.went_on_after(each) for other in last_of_each.values()):
            remarks.append(f"{each.path} wasn't applied: its site was a copy, run beside this one.")
        else:
            journals.append(each)
    known = set(stored.values_list("id", flat=True))
    entries = {entry.id: entry for each in journals for entry in each.entries}
    lacking = [each for each in entries.values() if each.id not in known]
    return FoundJournals(journals, sorted(lacking, key=lambda each: each.time), remarks)


def _read_all(folders: Iterable[Path], remarks: list[str]) -> list[Journal]:
    salt, journals = erasures.site_salt(), []
    queue = list(dict.fromkeys(folders))
    for folder in queue:  # which grows, as one journal leads to the next
        try:
            for path in files.in_folder(folder, salt):
                if journal := _read(path, salt, remarks):
                    journals.append(journal)
                    queue.extend(each for each in journal.folders if each not in queue)
        except OSError as error:
            remarks.append(f"{folder} couldn't be searched for a journal: {error.strerror}.")
    return journals


def _read(path: Path, salt: str, remarks: list[str]) -> Journal | None:
    try:
        entries, damaged_lines = files.read(path, salt)
    except OSError as error:
        remarks.append(f"{path} couldn't be read: {error.strerror}.")
        return None
    if damaged_lines:
        remarks.append(f"{path} has damaged lines, which were left out: {damaged_lines:,}.")
    return Journal(path, entries) if entries else None
