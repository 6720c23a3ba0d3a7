"""Says why an embedded server ended, and what to do about it."""

import json
import os
import re
import signal
from pathlib import Path

_TAIL_BYTES = 256 * 1024
_LONGEST_QUOTE = 500
_MONGODB_ERROR = re.compile(r'^\{"t":.*?,"s":"[EF]",.*\}$', re.MULTILINE)
_BY_SIGNAL: dict[int, str] = {
    signal.SIGILL: (
        "This processor lacks an instruction that it needs. MongoDB needs AVX on x86-64, and "
        "ARMv8.2-A on Arm. In a virtual machine, choose the host's own type of CPU."
    ),
    signal.SIGKILL: "The kernel does that when memory runs out: free some, or add swap.",
}


def explained(status: int | None, log: Path) -> str:
    """Says in sentences why a server ended. `status` is negative for a signal, None if unknown."""
    sentences = []
    if status is not None and status < 0:
        sentences.append(f"It was ended by a signal: {signal.strsignal(-status)}.")
        if advice := _BY_SIGNAL.get(-status):
            return f"{sentences[0]} {advice}"
    elif status is not None:
        sentences.append(f"It exited with status {status}.")
    if error := _error_in(log)[:_LONGEST_QUOTE]:
        sentences.append(f"It said: {error.rstrip('.')}. {log} has more.")
    return " ".join(sentences) or "It said nothing."


def _error_in(log: Path) -> str:
    """Returns MongoDB's first error, which its shutdown's lines follow, or the log's last line."""
    try:
        with log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            tail = file.read().decode(errors="replace").strip()
    except OSError:
        return ""
    if found := _MONGODB_ERROR.search(tail):
        error = json.loads(found[0])
        return f"{error['msg']} {error.get('attr', '')}".strip()
    return tail.rpartition("\n")[2]
