"""Checks that the journal's files have all of its entries."""

from collections.abc import Iterator

from newsrec.journal import copies
from newsrec.ops.doctor.findings import Finding, ok, warning

_FIX = "Let the site's user write there, on a machine that runs `up`, or back up somewhere else."


def examine() -> Iterator[Finding]:
    for folder in copies.backup_folders()[:1]:
        if copies.is_current(folder):
            yield ok("journal", f"It is up to date beside the latest backup, in {folder}.")
        else:
            message = f"{copies.file_in(folder)} is missing or behind, as seen from this machine."
            yield warning("journal", message, _FIX)
