"""A file to read, and what its format needs to be told."""

from dataclasses import dataclass
from pathlib import Path

from newsrec.errors import UserError

_ALWAYS_ROOM = 200_000_000
_EXPANSION = 1000  # times, where real files stay under a hundred


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str = "utf-8"
    # The bytes that a packed file may unpack to, if not by its own size.
    room: int | None = None

    def check_unpacked(self, size: int) -> None:
        room = self.room or _ALWAYS_ROOM + _EXPANSION * self.path.stat().st_size
        if size > room:
            raise UserError(f"this unpacks to more than {room // 10**6:,} MB. Split it.")
