"""Compiles an inner loop with Numba, and caches it for as long as its source is the same."""

import re
import sys
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OURS = r"(?:newsrec|newsrec_core|recall|ranking|hotlist|coldstart|exposure)\b\S*"


def kernel(**options: Any) -> Callable[[_Function], _Function]:
    """Returns a decorator that compiles a function, with these options of `numba.njit`.

    Numba checks only a kernel's own file, so after an upgrade it would use a stale constant or
    fail on a renamed type. It files a kernel under its name, which therefore gets a digest.
    """

    def compiled(function: _Function) -> _Function:
        function.__qualname__ += f"_{_digest(function.__module__)}"
        # Nothing calls a kernel through a C pointer, so that entry needn't be compiled.
        chosen: dict[str, Any] = {"cache": True, "no_cfunc_wrapper": True, **options}
        return cast(_Function, njit(**chosen)(function))

    return compiled


@cache
def _digest(module: str) -> str:
    """Returns a hash of a module's source, and of all of ours that it reaches by `from` imports."""
    reached = [module]
    for each in reached:  # each only once, since a package and its modules may name each other
        reached += (name for name in _named_in(each) if name in sys.modules and name not in reached)
    return sha256("".join(map(_source, reached)).encode()).hexdigest()[:8]


@cache
def _named_in(module: str) -> list[str]:
    """Returns the full names in a module's imports from ours. Some are not modules."""
    found: list[str] = []
    for parent, names in re.findall(rf"^from ({_OURS}) import (\([^)]*|.*)", _source(module), re.M):
        found += (parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names)))
    return found


@cache
def _source(module: str) -> str:
    return Path(str(sys.modules[module].__file__)).read_text("utf-8")
