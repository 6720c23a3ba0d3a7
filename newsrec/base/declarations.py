"""Finds what the capabilities declare, such as their jobs, so that nobody keeps a list of them."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


def declarations(module: str) -> list[ModuleType]:
    """Returns each capability's module of this name, in the order of their folders."""
    files = sorted(Path(__file__).parents[1].glob(f"*/{module}.py"))
    return [import_module(f"newsrec.{file.parent.name}.{module}") for file in files]
