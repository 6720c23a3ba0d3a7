"""Finds a place for temporary files where the stores' syncs cost nothing."""

import os
import shutil
from pathlib import Path

_SHARED_MEMORY = Path("/dev/shm")


def in_memory() -> Path | None:
    """Returns a folder in memory, if there is one that has room and lets programs in it run."""
    is_fit = (
        os.access(_SHARED_MEMORY, os.W_OK)
        and shutil.disk_usage(_SHARED_MEMORY).free > 4e9
        and not os.statvfs(_SHARED_MEMORY).f_flag & os.ST_NOEXEC
    )
    return _SHARED_MEMORY if is_fit else None
