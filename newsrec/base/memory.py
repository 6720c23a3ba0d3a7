"""Keeps a long-lived process from holding memory that it no longer uses, on Linux."""

import ctypes
import mmap
import re
from contextlib import suppress
from pathlib import Path

# A library's code and constants, and how many kB of them differ from its file.
_LIBRARY = re.compile(r"^(\w+)-(\w+) r-.p .*\.so[.\d]*\n(?:.+\n)+?Anonymous: +(\d+)", re.M)
_M_ARENA_MAX = -8  # from glibc's malloc.h


def share_one_heap() -> None:
    """Has the threads that start from now on allocate from the same heap.

    With one each, a list of reads that one thread loads and another replaces leaves a gap that only
    the first could fill, so memory rises for hours. They take turns at the interpreter anyway.
    """
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def release_unused() -> None:
    """Frees the C heap's unused pages, and lets go of libraries' code until it next runs.

    Most of that, such as Numba's compiler, runs only as a process starts.
    """
    libc = ctypes.CDLL(None)
    with suppress(AttributeError, OSError):
        libc.malloc_trim(0)
        for start, end, changed in _LIBRARY.findall(Path("/proc/self/smaps").read_text()):
            if not int(changed):
                size = ctypes.c_size_t(int(end, 16) - int(start, 16))
                libc.madvise(ctypes.c_void_p(int(start, 16)), size, mmap.MADV_DONTNEED)
