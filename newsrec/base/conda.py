"""Installs a package of conda-forge into the user's cache, once, for all homes."""

import asyncio
import shutil
import sys
from pathlib import Path

from platformdirs import user_cache_path

from newsrec.base.errors import UserError
from newsrec.base.locks import locked


def installed(package: str, versions: str, *, otherwise: str) -> Path:
    """Returns the package's prefix, installing it if need be. `otherwise` is advice on failure."""
    prefix = user_cache_path("newsrec") / package
    complete = prefix / ".complete"
    if complete.exists():
        return prefix
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with locked(prefix.with_suffix(".lock")):
            if not complete.exists():
                print(f"Installing {package} from conda-forge into {prefix}", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_install(f"{package} {versions}", prefix))
                complete.touch()
    except Exception as error:  # Rattler's errors have no base class of their own.
        cause = str(error).strip().partition("\n")[0]
        raise UserError(
            f"Can't install {package} from conda-forge ({cause}). Try again, or {otherwise}."
        ) from error
    return prefix


async def _install(spec: str, prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, execute_link_scripts=False, show_progress=sys.stderr.isatty())
