"""A file to read, with its encoding and the most that it may unpack to."""

from dataclasses import dataclass
from pathlib import Path

from newsrec.base.errors import UserError

_ALWAYS_ALLOWED_BYTES = 200_000_000
_EXPANSION = 1000  # times, where real files stay under a hundred


@dataclass(frozen=True)
class SourceFile:
    path: Path
    encoding: str = "utf-8"
    # The bytes that a compressed file may unpack to. By default that depends on its size.
    max_unpacked: int | None = None

    def check_unpacked(self, size: int) -> None:
        limit = self.max_unpacked or _ALWAYS_ALLOWED_BYTES + _EXPANSION * self.path.stat().st_size
        if size > limit:
            raise UserError(f"this unpacks to more than {limit // 10**6:,} MB. Split it.")
