"""A file to read, with its encoding and the most that it may unpack to."""

from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from newsrec.files.gzipped import open_unpacked, too_large

_ALWAYS_ALLOWED_BYTES = 200_000_000
_EXPANSION = 1000  # times, where real files stay under a hundred


@dataclass(frozen=True)
class SourceFile:
    path: Path
    encoding: str = "utf-8"
    # The bytes that a compressed file may unpack to. By default that depends on its size.
    max_unpacked: int | None = None

    def open(self) -> BinaryIO:
        return open_unpacked(self.path, self._limit())

    def check_unpacked(self, size: int) -> None:
        if size > (limit := self._limit()):
            raise too_large(limit)

    def _limit(self) -> int:
        return self.max_unpacked or _ALWAYS_ALLOWED_BYTES + _EXPANSION * self.path.stat().st_size
