"""What a user says of a file whose columns aren't ours, with `--map`, `--set` and `--header`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from shlex import quote
from typing import Any

LEFT_OUT = "-"  # in place of our name, for a column that isn't to be read


@dataclass(frozen=True)
class ColumnMapping:
    # Pairs of the file's name for a column, as the user typed it, and ours.
    renames: tuple[tuple[str, str], ...] = ()
    # The value that every row gets, as it is stored, keyed by our column's name.
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)
    # The header that the file lacks.
    header: tuple[str, ...] = ()
    # The user has these options, so a message may suggest them. An editor on the desk hasn't.
    is_offered: bool = False

    @property
    def is_used(self) -> bool:
        return bool(self.renames or self.values or self.header)

    @property
    def ours(self) -> set[str]:
        """Returns the names of the columns that the user has mapped or set."""
        return {ours for _, ours in self.renames} | set(self.values)

    @property
    def paths(self) -> list[str]:
        """Returns the file's names that have a dot, and so may lead into nested objects."""
        return [theirs for theirs, _ in self.renames if "." in theirs]


def letters(heading: str) -> str:
    """Returns what counts in a column's name: not its case, spaces, hyphens or underscores."""
    return re.sub(r"[\s_\-\ufeff\u200b]", "", heading).casefold()


def map_option(theirs: str, ours: str) -> str:
    """Returns the option that renames a column, ready to paste into a shell."""
    return f"--map{'=' if theirs.startswith('-') else ' '}{quote(f'{theirs}={ours}')}"
