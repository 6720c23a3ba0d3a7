"""Finds a server's program: on PATH if that one is new enough, else from conda-forge."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from newsrec.base import conda


@dataclass(frozen=True)
class Program:
    title: str
    names: tuple[str, ...]
    oldest: tuple[int, int]
    package: str
    package_versions: str
    url_variable: str

    def locate(self) -> Path:
        for found in filter(None, map(shutil.which, self.names)):
            if _version_of(found) >= self.oldest:
                return Path(found).absolute()
        advice = f"put {self.names[0]} on PATH, or set {self.url_variable}"
        prefix = conda.installed(self.package, self.package_versions, otherwise=advice)
        return prefix / "bin" / self.names[0]


REDIS = Program(
    title="Redis",
    names=("redis-server", "valkey-server"),
    oldest=(7, 2),
    package="redis-server",
    package_versions=">=7.2",
    url_variable="NEWSREC_REDIS_URL",
)
MONGODB = Program(
    title="MongoDB",
    names=("mongod",),
    oldest=(6, 0),
    package="mongodb",
    package_versions="8.0.*",
    url_variable="NEWSREC_MONGO_URL",
)


def version_in(text: str) -> tuple[int, int]:
    """Returns the first version number in the text, or (0, 0)."""
    found = re.search(r"(\d+)\.(\d+)", text)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def _version_of(program: str) -> tuple[int, int]:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return (0, 0)
    return version_in(said.stdout)
