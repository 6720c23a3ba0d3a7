"""Applies the journal to a site that has just been restored, and reports what it changed."""

import secrets
from collections import defaultdict
from pathlib import Path

from newsrec.base.time import format_time
from newsrec.journal import entries, notes
from newsrec.journal.entries import Kind
from newsrec.models import JournalEntry
from newsrec.ops.backup.archive import from_a_later_version
from newsrec.ops.backup.replay import access, articles, headlines
from newsrec.ops.backup.replay.readers import ReaderReplay
from newsrec.ops.backup.replay.search import FoundJournals, search

_APPLY = {
    Kind.KEY: access.keys,
    Kind.PERSON: access.people,
    Kind.WEBHOOK: access.webhooks,
    Kind.FEED: access.feeds,
    Kind.ARTICLE: articles.apply,
    Kind.HEADLINES: headlines.apply,
}
_COUNTED = {
    Kind.KEY: "Keys revoked",
    Kind.ERASURE: "Readers erased",
    Kind.PROFILING: "Readers who opted out or in",
    Kind.ARTICLE: "Articles taken down, corrected, rescheduled, paywalled or put back",
    Kind.HEADLINES: "Articles whose headline tests were ended or removed",
    Kind.MAIL: "Changes to e-mail subscriptions",
    Kind.PUSH: "Changes to push subscriptions",
    Kind.READER_FEEDS: "Revocations of readers' feeds",
    Kind.PRIVACY: "Readers who changed their privacy settings",
    Kind.BLOCK: "Readers who changed their blocks or mutes",
    Kind.PASSWORD: "Readers who changed their password, and must now reset it",
    Kind.SIGN_OUT: "Sessions ended",
    Kind.PERSON: "People on the desk changed",
    Kind.WEBHOOK: "Webhooks changed or deleted",
    Kind.FEED: "Feeds removed or put back",
}
_UNKNOWN = (
    "which keys were revoked, readers erased or opted out, or articles withdrawn or retracted, "
    "nor who unsubscribed, blocked someone, changed a password or lost their place on the desk"
)


def replay(beside: Path, backed_up_at: int) -> list[str]:
    """Applies what the journal has since the backup, and returns the lines of a report."""
    had_journal, found = JournalEntry.objects.exists(), search(beside)
    by_kind: dict[str, list[JournalEntry]] = defaultdict(list)
    for each in found.lacking:
        by_kind[each.kind].append(each)
    if by_kind.keys() - set(Kind):
        raise from_a_later_version("The journal")
    with entries.paused():
        for kind, apply in _APPLY.items():
            apply(by_kind[kind])
        (of_readers := ReaderReplay(found.lacking, backed_up_at)).run()
    JournalEntry.objects.bulk_create(found.lacking, 500)
    entries.add(entries.entry(Kind.RESTORE, secrets.token_hex(4)))
    if any(each.path.parent == beside.resolve() for each in found.journals):
        notes.backup_in(beside)  # in case this backup is needed again
    if not found.journals:
        return [
            *found.remarks,
            f"No journal was found beside the backup or in the home, so the restore couldn't know "
            f"{_UNKNOWN}, since the backup was made. Do those again before you start the site.",
        ]
    counts = {words: len({e.subject for e in by_kind[kind]}) for kind, words in _COUNTED.items()}
    counts["Left out, since the backup doesn't have their readers"] = of_readers.unmatched
    return _report(found, counts, had_journal)


def _report(found: FoundJournals, counts: dict[str, int], had_journal: bool) -> list[str]:
    latest = max(found.journals, key=lambda each: each.entries[-1].time)
    first, last = (format_time(latest.entries[place].time) for place in (0, -1))
    lines = [f"The journal {latest.path} was applied, up to its last entry, at {last}."]
    lines += [f"  {words}: {count:,}" for words, count in counts.items() if count]
    if not had_journal:
        lines.append(f"It begins at {first}. Until then, it doesn't say {_UNKNOWN}.")
    if latest.path.parent not in latest.folders:
        lines.append(f"If this copy wasn't kept up to date, it doesn't say {_UNKNOWN} after that.")
    return lines + found.remarks
