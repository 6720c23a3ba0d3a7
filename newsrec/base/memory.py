"""Hands memory that a long-lived process no longer uses back to the system, on Linux."""

import ctypes
import mmap
import re
from contextlib import suppress
from pathlib import Path

# The machine code of Numba's compiler, which runs only while a kernel is loaded.
_LLVM_CODE = re.compile(r"^(\w+)-(\w+) r-.p .*/libllvmlite\.so\n(?:.+\n)+?Anonymous: +(\d+)", re.M)


def release_unused() -> None:
    """Frees the C heap's unused pages, and lets go of LLVM's, which are read again if needed."""
    libc = ctypes.CDLL(None)
    with suppress(AttributeError, OSError):
        libc.malloc_trim(0)
        for start, end, changed in _LLVM_CODE.findall(Path("/proc/self/smaps").read_text()):
            if not int(changed):  # or the pages would differ from the file's
                size = ctypes.c_size_t(int(end, 16) - int(start, 16))
                libc.madvise(ctypes.c_void_p(int(start, 16)), size, mmap.MADV_DONTNEED)
