"""Opens a file that may be gzipped, unpacking it as it is read."""

import gzip
import zlib
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from newsrec.base.errors import UserError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

SUFFIX = ".gz"
_START = b"\x1f\x8b"
_BUFFER_BYTES = 65_536


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def inner_suffix(path: Path) -> str:
    """Returns the suffix that names a file's format, in lower case: `.csv` for `Clicks.CSV.gz`."""
    return (Path(path.stem) if is_gzipped(path) else path).suffix.lower()


def open_unpacked(path: Path, limit: int) -> BinaryIO:
    """Opens a file's bytes, unpacked if its name ends in `.gz`. It may not be seekable.

    Reading raises UserError, whose message leaves the file's name to the caller, if the name is
    false, or if the gzip is damaged or unpacks to more than `limit` bytes.
    """
    file = path.open("rb")
    starts_as_gzip = file.peek(len(_START)).startswith(_START)
    if starts_as_gzip != is_gzipped(path):
        file.close()
        raise UserError(
            f"this is gzipped, so its name must end in {SUFFIX}."
            if starts_as_gzip
            else f"this is not gzipped. If it was unpacked already, take {SUFFIX} off its name."
        )
    return BufferedReader(_Unpacking(file, limit), _BUFFER_BYTES) if starts_as_gzip else file


def too_large(limit: int) -> UserError:
    return UserError(f"this unpacks to more than {limit // 10**6:,} MB. Split it.")


class _Unpacking(RawIOBase):
    def __init__(self, file: BinaryIO, limit: int) -> None:
        self._file, self._limit = file, limit
        self._unpacked = gzip.GzipFile(fileobj=file)
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        try:
            count = self._unpacked.readinto(buffer)
        except EOFError:
            raise UserError("this gzip file is cut short. Copy or download it again.") from None
        except (gzip.BadGzipFile, zlib.error) as error:
            raise UserError(f"this gzip file is damaged ({error}).") from None
        self._size += count
        if self._size > self._limit:
            raise too_large(self._limit)
        return count

    def close(self) -> None:
        self._unpacked.close()
        self._file.close()
        super().close()
