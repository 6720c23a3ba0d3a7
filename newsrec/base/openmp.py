"""Loads the OpenMP library that LightGBM's wheel needs but doesn't ship."""

import ctypes
import importlib
import sys

from newsrec.base import conda


def load() -> None:
    """Makes `import lightgbm` work, with conda-forge's library if the system has none."""
    try:
        importlib.import_module("lightgbm")
    except OSError:
        package, library = (
            ("llvm-openmp", "libomp.dylib")
            if sys.platform == "darwin"
            else ("libgomp", "libgomp.so")
        )
        prefix = conda.installed(package, "*", otherwise="install your system's OpenMP library")
        # The loader takes a library that is already loaded, if its soname is the one wanted.
        ctypes.CDLL(str(prefix / "lib" / library), mode=ctypes.RTLD_GLOBAL)
