"""Reads a text file in the encoding that the user gave, a bounded piece at a time."""

from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from typing import TextIO

from newsrec.base.errors import UserError
from newsrec.files.formats.chunk import MAX_CHARACTERS
from newsrec.files.formats.source import SourceFile

# Lines to parse at once: few enough that their objects stay in the processor's cache.
BLOCK_LINES = 200
# The longest article fits, even with each of its characters escaped as a surrogate pair.
ROW_CHARACTERS = 16_000_000


def whole_text(source: SourceFile) -> str:
    with _opened(source) as file:
        return file.read().removeprefix("\ufeff")


def text_lines(source: SourceFile) -> Iterator[str]:
    """Yields a file's lines with their own endings, which a quoted cell may need."""
    with _opened(source) as file:
        for number, line in enumerate(iter(partial(file.readline, ROW_CHARACTERS + 1), ""), 1):
            if len(line) > ROW_CHARACTERS:
                raise too_long(f"line {number}")
            yield line if number > 1 else line.removeprefix("\ufeff")


def next_block(lines: Iterator[str], most: int = BLOCK_LINES) -> list[str]:
    """Returns up to `most` more lines: fewer if they are long, and none at the file's end."""
    block, size = [], 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size >= MAX_CHARACTERS or len(block) == most:
            break
    return block


def too_long(what: str) -> UserError:
    return UserError(f"{what} has more than {ROW_CHARACTERS:,} characters, which no row may.")


def _opened(source: SourceFile) -> TextIO:
    file = source.open()
    try:
        return TextIOWrapper(file, source.encoding, newline="")
    except LookupError:
        file.close()
        raise UserError(
            f"--encoding {source.encoding} is not an encoding such as cp1252."
        ) from None
