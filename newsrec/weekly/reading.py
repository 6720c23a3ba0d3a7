"""Says what was read in a week, for how long, and how many subscribed, against the week before."""

from collections.abc import Callable, Sequence

from newsrec.base.plurals import counted
from newsrec.reports.figures import Figures
from newsrec.reports.report import Report, ReportRow
from newsrec.weekly.section import Entry, Section

FEWEST = 30  # in each week, for a change to be given in per cent
LISTED = 3


def totals(report: Report, days: Sequence[Figures], days_before: Sequence[Figures]) -> Section:
    """Returns the week's totals, given also those of each day in it and in the week before."""
    now, before = report.total, report.total_before
    lines = [_reads(now, before), _time(now, before), _subscriptions(now, before)]
    for name, week in (("this week", days), ("the week before", days_before)):
        reads = [day.reads for day in week]
        # On so busy a site, a day with none means that nothing was being recorded.
        if min(now.reads, before.reads) and max(reads) >= FEWEST and 0 in reads:
            empty = counted(reads.count(0), "day")
            lines.append(f"The comparisons may mislead, as {empty} of {name} had no reads at all.")
    return Section("The week", lines)


def most_read(report: Report, sections: Report) -> Section | None:
    """Returns the most read articles and sections, given reports by each in order of reads."""
    rows = [row for row in report.rows(0, 10 * LISTED) if row.title and row.figures.reads]
    if not rows:
        return None
    named = [row for row in sections.rows(0, LISTED + 1) if row.key and row.figures.reads]
    leaders = ", ".join(f"{row.key} ({row.figures.reads:,})" for row in named[:LISTED])
    lines = [f"The sections with the most reads were {leaders}."] if len(named) > 1 else []
    return Section("Most read", lines, [_entry(row) for row in rows[:LISTED]])


def duration(seconds: float) -> str:
    if seconds < 120:
        return counted(round(seconds), "second")
    if seconds < 10 * 3600:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")


def timed_reads(figures: Figures) -> int:
    """Returns how many of the reads came with a reading time."""
    return round(figures.reading_seconds / (figures.seconds_per_read or float("inf")))


def _reads(now: Figures, before: Figures) -> str:
    if not now.reads and not now.visitor_reads:
        had = f" The week before had {before.reads:,}." if before.reads else ""
        return f"No reads were recorded.{had} If the site had readers, check that it reports them."
    known = f"Articles were read {counted(now.reads, 'time')}{_compared(now.reads, before.reads)}"
    if not now.visitor_reads:
        return known
    more = counted(now.visitor_reads, "more read")
    return f"{known} Visitors who gave no consent made {more}, which the rest of this leaves out."


def _time(now: Figures, before: Figures) -> str:
    if not now.reading_seconds:
        return "No reading time was reported."
    timed = timed_reads(now)
    is_enough = min(timed, timed_reads(before)) >= FEWEST
    change = _change(now.reading_seconds, before.reading_seconds, is_enough, duration)
    each = f"A read lasted {duration(now.seconds_per_read or 0)} on average"
    among = f", of the {timed:,} that were timed" if timed < 0.9 * now.reads else ""
    return f"Readers spent {duration(now.reading_seconds)} reading{change}. {each}{among}."


def _subscriptions(now: Figures, before: Figures) -> str:
    if not now.subscriptions and not before.subscriptions:
        return "No subscriptions were reported, in this week or the one before."
    compared = _compared(now.subscriptions, before.subscriptions)
    return f"{counted(now.subscriptions, 'reader')} subscribed{compared}"


def _compared(now: int, before: int) -> str:
    """Returns the end of a sentence on a count, with a warning if chance may explain its change."""
    change = _change(now, before, min(now, before) >= FEWEST, "{:,}".format)
    # Counts that differ only by chance are mostly within two standard errors of each other.
    is_within_chance = 0 < (now - before) ** 2 < 4 * (now + before) and "%" not in change
    return f"{change}." + " With so few, that may be chance." * is_within_chance


def _change(now: int, before: int, is_enough: bool, words: Callable[[int], str]) -> str:
    if not is_enough:
        return f", against {words(before) if before else 'none reported'} the week before"
    if not (percent := round(100 * (now / before - 1))):
        return ", about the same as the week before"
    way = "up" if percent > 0 else "down"
    return f", {way} {abs(percent):,}% from {words(before)} the week before"


def _entry(row: ReportRow) -> Entry:
    figures = row.figures
    facts = [counted(figures.reads, "read")]
    if figures.seconds_per_read:
        facts.append(f"{duration(figures.seconds_per_read)} on average")
    if figures.subscriptions:
        facts.append(counted(figures.subscriptions, "subscription"))
    return Entry.of(row.title or "", row.url, f"{', '.join(facts)}.")
