"""Finds a file's header row, and matches its headings to a table's columns."""

from collections.abc import Sequence
from difflib import get_close_matches

from newsrec.base.errors import UserError
from newsrec.files.columns import Table
from newsrec.files.guesses import guessed
from newsrec.files.mapping import LEFT_OUT, letters, map_option

# How far down a header is looked for.
SEARCH_ROWS = 100
MOST_COLUMNS = 16_384  # as in Excel
_SHOWN_LENGTH = 200


class MissingColumns(UserError):
    """The error for a file that lacks required columns, with the headings that it has."""

    def __init__(self, message: str, headings: Sequence[str]) -> None:
        super().__init__(message)
        self.headings = headings


def column_places(headings: Sequence[str], table: Table) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        for name in table.names_for(heading):
            if name in places:
                raise UserError(f"two columns are named {name}. Remove or rename one.")
            places[name] = place
    return places


def columns_in(headings: Sequence[str], table: Table) -> set[str]:
    """Returns the names of the columns that these headings give, and of those that are set."""
    return set(table.mapping.values).union(*map(table.names_for, headings))


def unknown_headings(headings: Sequence[str], table: Table) -> list[str]:
    """Returns the headings that neither the table nor the user has a word on."""
    known = {letters(column.name) for column in table.columns}
    for theirs, _ in table.mapping.renames:
        known |= {letters(theirs), letters(theirs.partition(".")[0])}
    return [heading for heading in headings if letters(heading) not in known | {""}]


def header_fit(headings: Sequence[str], table: Table) -> tuple[int, ...]:
    """Returns a sort key that is greatest for the row most likely to be the header."""
    lacking = len(_missing(headings, table)) + len(_not_found(headings, table))
    names = columns_in(headings, table)
    if not lacking:
        return 0, len(names)
    # This only chooses the row that a refusal shows. `draft` may be a value, and a title is alone.
    likely = {name for name in names if not table[name].is_mark} | guessed(headings, table).keys()
    return -lacking, len(likely), min(sum(map(bool, headings)), 2)


def fits(headings: Sequence[str], table: Table) -> bool:
    return not (_missing(headings, table) or _not_found(headings, table))


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise UserError(
            f"this has more than {MOST_COLUMNS:,} columns. Remove those it needn't have."
        )


def check_given_header(width: int, table: Table) -> None:
    if width != len(table.mapping.header):
        raise UserError(
            f"--header has {len(table.mapping.header)} names, but the first row has {width} "
            "cells. Give a name for each, or - for one that isn't to be read."
        )


def check_headings(headings: Sequence[str], table: Table, *, may_be_exempt: bool = True) -> None:
    """Raises UserError unless a file with these headings can be read as the table.

    Until its rows are seen, they `may_be_exempt` from a required column that it lacks.
    """
    check_width(len(headings))
    found = (", ".join(repr(each) for each in headings if each) or "no header")[:_SHOWN_LENGTH]
    if not_found := _not_found(headings, table):
        near = get_close_matches(not_found[0], headings, 1, cutoff=0.75)
        raise UserError(
            f"--map names {' and '.join(map(repr, not_found))}, which this file lacks; it has "
            f"{found}.{f' Did you mean {near[0]!r}?' if near else ''}"
        )
    missing = _missing(headings, table)
    if missing and not (may_be_exempt and all(table[name].unless for name in missing)):
        raise MissingColumns(
            f"no column is named {' or '.join(missing)}. A file of {table.name} needs "
            f"{', '.join(table.required)}; this one has {found}.{_advice(headings, table)}",
            headings,
        )
    _check_marks(headings, table)


def likely_renames(headings: Sequence[str], table: Table) -> dict[str, str]:
    """Returns the unknown heading that each absent column may be, keyed by the column's name."""
    return guessed(unknown_headings(headings, table), table, columns_in(headings, table))


def _missing(headings: Sequence[str], table: Table) -> list[str]:
    names, fixed = columns_in(headings, table), table.mapping.values
    exempt = {
        c.name for c in table.columns if c.unless and fixed.get(c.unless.column) in c.unless.values
    }
    return [name for name in table.required if name not in names | exempt]


def _not_found(headings: Sequence[str], table: Table) -> list[str]:
    """Returns the names in `--map` that no heading has."""
    present = set(map(letters, headings))
    return [theirs for theirs in dict(table.mapping.renames) if letters(theirs) not in present]


def _check_marks(headings: Sequence[str], table: Table) -> None:
    """Refuses a mapping under which a column that tells of drafts would go unread."""
    for theirs, ours in table.mapping.renames:
        givers = {letters(heading) for heading in headings if ours in table.names_for(heading)}
        if len(givers) > 1:
            raise UserError(
                f"{map_option(theirs, ours)} would replace this file's own {ours}, which may mark "
                f"drafts. If it doesn't, add {map_option(ours, LEFT_OUT)}."
            )
    if table.mapping.is_used and (status := likely_renames(headings, table).get("status")):
        raise UserError(
            f"{status!r} may tell drafts from published articles. To read it, add "
            f"{map_option(status, 'status')}. If it doesn't, add {map_option(status, LEFT_OUT)}."
        )


def _advice(headings: Sequence[str], table: Table) -> str:
    """Returns the options to add to the command, as far as the headings suggest them."""
    if not table.mapping.is_offered or not any(headings):
        return ""
    renames, missing = likely_renames(headings, table), _missing(headings, table)
    if not (renames or table.mapping.is_used or columns_in(headings, table)):
        return (
            f"\nSay which is which, as in {map_option('THEIRS', missing[0])}. "
            "If that row is no header, name the columns in order with --header."
        )
    options = [map_option(theirs, ours) for ours, theirs in renames.items()]
    link = renames.get("url") or next((h for h in headings if "url" in table.names_for(h)), None)
    for name in (name for name in missing if name not in renames):
        if name == "type":
            options.append("--set type=read")
        elif name == "id" and link:
            options += [map_option(link, "id"), map_option(link, "url")]
        else:
            options.append(map_option("THEIRS", name))
    blank = ", with your column for THEIRS" if any("THEIRS=" in o for o in options) else ""
    return f"\nIf this guess is right, add it{blank}:\n  {' '.join(dict.fromkeys(options))}"
