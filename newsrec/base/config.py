"""The settings of one installation, and where they come from.

Each is read from `NEWSREC_<NAME>` in the environment, else from `newsrec.env` in the home.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import time
from difflib import get_close_matches
from functools import cache
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from dotenv import dotenv_values
from platformdirs import user_data_path

from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.base.variables import invalid, read_settings, variable, variables_of
from newsrec_core.policy import Policy
from newsrec_core.setting import Setting

SETTINGS_FILE = "newsrec.env"
EXTRA_SOURCES = ("sql_rule", "als")

_URL_SCHEMES = {
    "redis_url": ("redis", "rediss", "unix"),
    "broker_url": ("redis", "rediss", "unix"),
    "mongo_url": ("mongodb", "mongodb+srv"),
    "database_url": ("postgresql", "postgres", "sqlite"),
    "mail_url": ("smtp", "smtp+tls", "smtp+ssl"),
    "public_url": ("https", "http"),
}
# With one of these as the prefix, nothing would tell whether a proxy had stripped it.
_OWN_PATHS = ("/api", "/api/v1", "/desk", "/static")


@dataclass(frozen=True)
class Config:
    """The settings that say where a site keeps its data, how it is reached and when jobs run."""

    home: Annotated[Path, Setting("The folder that holds all of the site's data.")] = field(
        default_factory=lambda: user_data_path("newsrec")
    )
    redis_url: Annotated[
        str, Setting("The URL of a Redis or Valkey to use instead of the embedded one.")
    ] = ""
    broker_url: Annotated[str, Setting("The URL of a separate Redis for Celery's queues.")] = ""
    mongo_url: Annotated[
        str, Setting("The URL of your own MongoDB, with the database's name as its path.")
    ] = ""
    database_url: Annotated[
        str, Setting("The URL of a PostgreSQL or SQLite database. If empty, SQLite in the home.")
    ] = ""
    redis_prefix: Annotated[
        str, Setting("The prefix of every Redis key. Sites that share a Redis each need their own.")
    ] = "newsrec"
    secret_key: Annotated[
        str, Setting("The secret that signs cookies. If empty, one is made and kept in the home.")
    ] = ""
    host: Annotated[str, Setting("The address that the web server listens on.")] = "127.0.0.1"
    port: Annotated[int, Setting("The web server's port.", low=1, high=65535)] = 8000
    workers: Annotated[int, Setting("How many web processes to run.", low=1, high=256)] = 1
    public_url: Annotated[
        str, Setting("The site's URL as browsers see it, such as `https://example.com/recs`.")
    ] = ""
    path_prefix: Annotated[
        str, Setting("The path that the site is served under. If empty, the public URL's path.")
    ] = ""
    trusted_proxies: Annotated[
        tuple[str, ...],
        Setting("The IPs or networks of proxies trusted to set X-Forwarded headers."),
    ] = ()
    network_readers: Annotated[
        int,
        Setting(
            "The most readers that one IP network counts as in an article's popularity.",
            low=1,
            high=100_000,
        ),
    ] = 2
    hsts_days: Annotated[
        int,
        Setting("The days for which browsers insist on HTTPS, if the public URL uses it.", low=0),
    ] = 30
    log_format: Annotated[
        str, Setting("The logs' format: `json`, `text`, or `auto` for text only at a terminal.")
    ] = "auto"
    access_log: Annotated[bool, Setting("Whether to log each request.")] = False
    time_zone: Annotated[str, Setting("The site's time zone, such as `Europe/Paris`.")] = "UTC"
    nightly_at: Annotated[time, Setting("The local time of the nightly jobs.")] = time(3)
    minute_seconds: Annotated[
        int,
        Setting("The interval of the once-a-minute jobs. Others scale with it.", low=1, high=3600),
    ] = 60
    silence_minutes: Annotated[
        int, Setting("The minutes without any event after which the desk shows an alarm.", low=1)
    ] = 30
    fetch_seconds: Annotated[
        int, Setting("The time limit for fetching one feed or web page.", low=1, high=600)
    ] = 20
    fetch_megabytes: Annotated[
        int, Setting("The size limit of a feed or page, also once unzipped.", low=1, high=1000)
    ] = 20
    fetch_private_networks: Annotated[
        tuple[str, ...], Setting("Private IPs or networks allowed for feeds and webhooks.")
    ] = ()
    related_days: Annotated[
        int, Setting("How far back related lists look for articles and reads.", low=1, high=3650)
    ] = 30
    retention_days: Annotated[
        int, Setting("How long events and served pages are kept; 0 for ever.", low=0, high=36500)
    ] = 400
    embedding_model: Annotated[
        str, Setting("A fastembed model for related lists, such as `Xenova/all-MiniLM-L6-v2`.")
    ] = ""
    app: Annotated[bool, Setting("Whether to serve the readers' app, open to anyone.")] = True
    sign_up: Annotated[bool, Setting("Whether readers may make accounts in the app.")] = True
    site_name: Annotated[str, Setting("The name at the top of the app's pages.")] = "newsrec"
    mail_url: Annotated[
        str,
        Setting("The SMTP URL, as `smtp+tls://user:pw@host:587`. If empty, mail goes to files."),
    ] = ""
    mail_from: Annotated[str, Setting("The From address of all mail.")] = "newsrec@localhost"
    push_partitions: Annotated[
        int, Setting("How many pairs of workers prepare notifications.", low=1, high=64)
    ] = 1
    demo: Annotated[bool, Setting("Whether this is a demo. `newsrec demo` sets it.")] = False
    offline: OfflineSettings = field(default_factory=OfflineSettings)

    def __post_init__(self) -> None:
        for name, schemes in _URL_SCHEMES.items():
            _check_url(name, getattr(self, name), schemes)
        _check_time_zone(self.time_zone)
        if self.log_format not in ("auto", "json", "text"):
            raise invalid("log_format", "auto, json or text", self.log_format)
        if self.embedding_model and not find_spec("fastembed"):
            advice = "Run pip install '.[embeddings]' in newsrec's folder, or unset it."
            raise UserError(f"{variable('embedding_model')} needs fastembed. {advice}")
        for name in ("trusted_proxies", "fetch_private_networks"):
            _check_networks(name, getattr(self, name))
        if not re.fullmatch(r"[\w.:-]+", self.redis_prefix):
            raise invalid("redis_prefix", "letters, digits and any of _ . : -", self.redis_prefix)
        if not re.fullmatch(r"(/[\w.~-]+)*", self.mount, re.ASCII) or self.mount in _OWN_PATHS:
            expected = f"a plain path such as /recs, other than {', '.join(_OWN_PATHS)}"
            raise invalid("path_prefix", expected, self.mount)

    @property
    def mount(self) -> str:
        """The path that the site is under: empty, or with a slash before it and none after."""
        path = (self.path_prefix or urlsplit(self.public_url).path).strip("/")
        return f"/{path}" if path else ""

    @property
    def listens_everywhere(self) -> bool:
        return self.host in ("0.0.0.0", "::")

    @property
    def local_origin(self) -> str:
        """The origin at which this machine reaches the web server, with no proxy between."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def origin(self) -> str:
        """The scheme, host and port that people use."""
        url = urlsplit(self.public_url or self.local_origin)
        return f"{url.scheme}://{url.netloc}"

    @property
    def address(self) -> str:
        """The address of the front page."""
        return f"{self.origin}{self.mount}/"


@cache
def config() -> Config:
    texts = _variables()
    return replace(read_settings(Config, texts), offline=read_settings(OfflineSettings, texts))


@cache
def policy() -> Policy:
    read = read_settings(Policy, _variables())
    if unknown := set(read.extra_sources) - set(EXTRA_SOURCES):
        raise invalid("extra_sources", f"any of {', '.join(EXTRA_SOURCES)}", unknown.pop())
    return read


def override(values: Mapping[str, str]) -> None:
    """Changes settings for this process and, through the environment, for those that it starts."""
    os.environ.update({variable(name): value for name, value in values.items()})
    config.cache_clear()
    policy.cache_clear()


def enter_demo() -> None:
    """Switches to the demo's own home and stores. Call it before Django reads its settings."""
    for name in ("redis_url", "broker_url", "mongo_url", "database_url", "mail_url", "secret_key"):
        os.environ.pop(variable(name), None)
    override({"home": str(_home() / "demo"), "demo": "true", "site_name": "Varnmouth Today"})


def known_variables() -> list[str]:
    groups = (Config, Policy, OfflineSettings)
    return [variable(setting.name) for group in groups for setting in variables_of(group)]


def _home() -> Path:
    return Path(os.environ.get(variable("home")) or Config().home).expanduser().resolve()


def _variables() -> dict[str, str]:
    home = _home()
    return {**_read_file(home / SETTINGS_FILE), **os.environ, variable("home"): str(home)}


def _read_file(path: Path) -> dict[str, str]:
    try:
        values = dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"Can't read the settings in {path}: {error}") from error
    known = known_variables()
    for name in values:
        if name not in known:
            close = get_close_matches(name, known, n=1)
            advice = f"Did you mean {close[0]}?" if close else "Remove it."
            raise UserError(f"{path} sets {name}, which is no setting. {advice}")
    return {name: value or "" for name, value in values.items()}


def _check_url(name: str, url: str, schemes: tuple[str, ...]) -> None:
    if not url:
        return
    try:
        parts = urlsplit(url)
        # A MongoDB URL may list several hosts, which only its own driver can take apart.
        well_formed = name == "mongo_url" or parts.port != 0
    except ValueError:
        well_formed = False
    starts = [f"{scheme}://" for scheme in schemes]
    if not well_formed or not url.startswith(tuple(starts)) or url in starts:
        # The value isn't quoted, since it may hold a password.
        raise UserError(f"{variable(name)} must be a URL that starts with {' or '.join(starts)}.")


def _check_time_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise invalid("time_zone", "a zone's name such as Europe/Paris", name) from None


def _check_networks(name: str, networks: tuple[str, ...]) -> None:
    for network in networks:
        try:
            ip_network(network, strict=False)
        except ValueError:
            expected = "addresses or networks such as 127.0.0.1,10.0.0.0/8"
            raise invalid(name, expected, network) from None
