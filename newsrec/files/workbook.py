"""Reads a workbook's cells in a subprocess whose memory is limited.

calamine makes room for every cell between a sheet's corners, and a copy of a shared text for each
cell that has it. So a small file can ask for any amount, and calamine then aborts its process.
This stands outside `formats`, whose imports would take that process a second.
"""

import pickle
import resource
import signal
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from newsrec.base.child import environment, python
from newsrec.base.errors import UserError

# The rows that hold anything, each with its number in the sheet.
Rows = list[tuple[int, list[Any]]]

_ROWS_AT_ONCE = 100
_OUT_OF_MEMORY = 3


def sheets_of(path: Path, memory: int) -> dict[str, Rows]:
    """Returns each sheet's rows, keyed by its name. `memory` is the subprocess's limit in bytes."""
    sheets: dict[str, Rows] = defaultdict(list)
    with (
        path.open("rb") as file,
        subprocess.Popen(
            python(__name__, str(memory)),
            stdin=file,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment(),
        ) as reader,
    ):
        assert reader.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                if isinstance(part := pickle.load(reader.stdout), str):
                    raise damaged(part)
                sheets[part[0]] += part[1]
    if reader.returncode in (_OUT_OF_MEMORY, -signal.SIGABRT):
        raise UserError(
            f"this takes more than {memory // 10**6:,} MB to open. "
            "Delete any cells that lie far from the table, or save it as CSV."
        )
    if reader.returncode:
        raise damaged(f"its reader ended with status {reader.returncode}")
    return sheets


def damaged(cause: object) -> UserError:
    return UserError(f"this is not a sound xlsx workbook, or it is locked ({cause}).")


def _parts() -> Iterator[tuple[str, Rows] | str]:
    """Yields runs of each sheet's rows, or a message that says what is wrong with the file."""
    try:
        with CalamineWorkbook.from_filelike(sys.stdin.buffer) as book:
            for name in (s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet):
                sheet = book.get_sheet_by_name(name)
                numbered = enumerate(sheet.iter_rows() if sheet.height else (), start=1)
                rows = ((n, row) for n, row in numbered if "".join(map(str, row)).strip())
                while part := list(islice(rows, _ROWS_AT_ONCE)):
                    yield name, part
    except CalamineError as error:
        if "Cell limit exceeded" in str(error):  # its own check, for many gigabytes
            raise MemoryError from error
        yield str(error)


def _send_parts(memory: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    try:
        for part in _parts():
            pickle.dump(part, sys.stdout.buffer)
    except MemoryError:
        sys.exit(_OUT_OF_MEMORY)


if __name__ == "__main__":
    _send_parts(int(sys.argv[1]))
