"""LightGBM's wheel needs an OpenMP library that it doesn't ship and a bare machine lacks."""

import ctypes
import importlib
import sys

from newsrec.runtime import conda


def load() -> None:
    """Make `import lightgbm` work, with conda-forge's library if the system has none."""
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
