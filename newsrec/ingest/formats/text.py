"""Opening a text file in the encoding that the user gave."""

from collections.abc import Iterator
from pathlib import Path

from newsrec.errors import UserError

# Lines to parse at once: few enough that their objects stay in the processor's cache.
BLOCK_LINES = 200


def text_lines(path: Path, encoding: str) -> Iterator[str]:
    """The lines with their own endings, which a quoted cell may need."""
    try:
        file = path.open(encoding=encoding, newline="")
    except LookupError:
        raise UserError(f"--encoding {encoding} is not an encoding such as cp1252.") from None
    with file:
        yield file.readline().removeprefix("\ufeff")
        yield from file
