"""Finds what the capabilities declare, such as their jobs, so that nobody keeps a list of them."""

from importlib import import_module
from pathlib import Path
from typing import Any


def declared(module: str, name: str) -> list[Any]:
    """Returns the items of `name` in each capability's `module`, in the order of the folders."""
    files = sorted(Path(__file__).parents[1].glob(f"*/{module}.py"))
    modules = (import_module(f"newsrec.{file.parent.name}.{module}") for file in files)
    return [item for each in modules for item in getattr(each, name)]
