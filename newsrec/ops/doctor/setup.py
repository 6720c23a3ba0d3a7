"""Checks of the settings and of this machine, which need no store."""

import os
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from newsrec.base.config import SETTINGS_FILE, Config, known_variables
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.base.variables import suggestion
from newsrec.ops.doctor.findings import Finding, fault, ok, warning
from newsrec.ops.runtime.listening import check_port_is_free
from newsrec.web.server import tls

GIGABYTE = 10**9
LEAST_FREE = GIGABYTE // 2  # MongoDB builds no index with less
LITTLE_FREE = 2 * GIGABYTE
SHORTEST_SECRET = 50  # as for `check --deploy`


def settings(config: Config) -> Iterator[Finding]:
    yield ok("settings", "They can all be read.")
    known = known_variables()
    for name in sorted(os.environ):
        if name.startswith("NEWSREC_") and name not in known:
            fix = suggestion(name, known, "Unset it.")
            yield warning("settings", f"{name} is set, and is no setting.", fix)
    if 0 < len(config.secret_key) < SHORTEST_SECRET:
        fix = "Set it to what `openssl rand -hex 32` prints. That signs everyone out."
        yield warning("settings", "NEWSREC_SECRET_KEY is short enough to guess.", fix)
    if tls.is_exposed(config):
        yield warning("https", tls.EXPOSED, tls.ADVICE)
    elif tls.has_tls(config) and not config.trusted_proxies:
        message = "No proxy is trusted, so all visitors count as one for ranking and rate limits."
        yield warning("https", message, "Set NEWSREC_TRUSTED_PROXIES to the proxy's address.")
    if config.public_url and not config.mail_url:
        message = f"Mail isn't sent: password resets and highlights go to {config.home / 'mail'}."
        yield warning("mail", message, "Set NEWSREC_MAIL_URL and NEWSREC_MAIL_FROM.")
    elif config.mail_url and config.mail_from == Config.mail_from:
        message = f"Mail comes from {config.mail_from}, which most servers refuse."
        yield warning("mail", message, "Set NEWSREC_MAIL_FROM to an address at your own domain.")


def home(config: Config) -> Iterator[Finding]:
    path = config.home
    nearest = _nearest(path)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        fix = "Run newsrec as its owner, or set NEWSREC_HOME to a folder that you can write to."
        yield fault("home", f"{nearest} isn't a folder that you can write to.", fix)
    elif nearest != path:
        fix = "Set NEWSREC_HOME to the site's home, or begin a site with `newsrec up`."
        yield fault("home", f"There is no site in {path}: it doesn't exist.", fix)
    else:
        yield from list(_contents(Home(path))) or [ok("home", str(path))]


def disk(config: Config) -> Iterator[Finding]:
    total, _, free = shutil.disk_usage(_nearest(config.home))
    message = f"The home's disk has {free / GIGABYTE:.1f} GB free, of {total / GIGABYTE:.1f}."
    fix = "Free some space, enlarge the disk, or move the home. The log is what grows."
    if free < LEAST_FREE:
        yield fault("disk", message, fix)
    else:
        yield warning("disk", message, fix) if free < LITTLE_FREE else ok("disk", message)


def port(config: Config) -> Iterator[Finding]:
    """Checks that the port is free, for a site that isn't running."""
    try:
        check_port_is_free(config)
    except UserError as error:
        message, _, fix = str(error).partition(". ")
        # With no host or port in the settings, `up` may be given others as options.
        chosen = (config.host, config.port) != (Config.host, Config.port)
        yield (fault if chosen else warning)("port", f"{message}.", fix)
    else:
        yield ok("port", f"Port {config.port} is free.")


def _contents(home: Home) -> Iterator[Finding]:
    if home.restoring.exists():
        yield fault("home", "A restore hasn't finished.", "Wait for it, or run it again.")
    parts = [*home.path.glob("*.sqlite3*"), *(home.path / name for name in _PRIVATE)]
    present = [path for path in parts if path.exists()]
    if others := [path for path in present if not _is_mine(path)]:
        fix = f"Run newsrec as their owner, or: sudo chown -R $USER {shlex.quote(str(home.path))}"
        yield fault("home", f"These aren't yours to write: {_names(others)}.", fix)
    if home.path.stat().st_mode & 0o001:
        secret = [*present, *home.path.glob(SETTINGS_FILE)]
        if readable := [path for path in secret if path.stat().st_mode & 0o004]:
            fix = f"chmod 700 {shlex.quote(str(home.path))}"
            yield warning("home", f"Any user of this machine can read {_names(readable)}.", fix)


_PRIVATE = ("secret_key", "run", "redis", "mongodb")


def _is_mine(path: Path) -> bool:
    """Returns whether this user can write the path and also owns it."""
    # Root would leave files that the site's own user can't write.
    return path.stat().st_uid == os.getuid() and os.access(path, os.W_OK)


def _names(paths: list[Path]) -> str:
    return ", ".join(sorted(path.name for path in paths))


def _nearest(path: Path) -> Path:
    # Path.exists would fail inside a folder that can't be entered.
    return next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110
