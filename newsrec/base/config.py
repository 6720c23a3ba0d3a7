"""The settings of one installation, and where they come from.

Each is read from `NEWSREC_<NAME>` in the environment, else from `newsrec.env` in the home.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import time
from functools import cache, partial
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from dotenv.parser import parse_stream
from platformdirs import user_data_path

from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.base.variables import Format, formats_of, read_settings, suggestion, variable
from newsrec_core.policy import Policy
from newsrec_core.setting import Range

SETTINGS_FILE = "newsrec.env"
# With one of these as the prefix, nothing would tell whether a proxy had stripped it.
_OWN_PATHS = ("/api", "/api/v1", "/desk", "/static")


def _url(*schemes: str, one_host: bool = True) -> Format:
    starts = tuple(f"{scheme}://" for scheme in schemes)

    def accepts(url: str) -> bool:
        parts = urlsplit(url)  # It and `port` raise a ValueError if the URL is malformed.
        return url.startswith(starts) and url not in starts and not (one_host and parts.port == 0)

    return Format(f"a URL that starts with {' or '.join(starts)}", accepts=accepts)


_RedisUrl = Annotated[str, _url("redis", "rediss", "unix")]
_KeyPrefix = Annotated[
    str, Format("letters, digits and any of _ . : -", accepts=re.compile(r"[\w.:-]+").fullmatch)
]
_TimeZone = Annotated[str, Format("a zone's name such as Europe/Paris", accepts=ZoneInfo)]
_Network = Annotated[
    str, Format("an IP or a network such as 10.0.0.0/8", accepts=partial(ip_network, strict=False))
]


@dataclass(frozen=True)
class Config:
    """The settings that say where a site keeps its data, how it is reached and when jobs run."""

    home: Path = field(default_factory=lambda: user_data_path("newsrec"))
    """The folder that holds all of the site's data."""
    redis_url: _RedisUrl = ""
    """The URL of a Redis or Valkey to use instead of the embedded one."""
    broker_url: _RedisUrl = ""
    """The URL of a separate Redis for Celery's queues."""
    mongo_url: Annotated[str, _url("mongodb", "mongodb+srv", one_host=False)] = ""
    """The URL of your own MongoDB, with the database's name as its path."""
    database_url: Annotated[str, _url("postgresql", "postgres", "sqlite")] = ""
    """The URL of a PostgreSQL or SQLite database. If empty, SQLite in the home."""
    redis_prefix: _KeyPrefix = "newsrec"
    """The prefix of every Redis key. Sites that share a Redis each need their own."""
    secret_key: str = ""
    """The secret that signs cookies. If empty, one is made and kept in the home."""
    host: str = "127.0.0.1"
    """The address that the web server listens on."""
    port: Annotated[int, Range(1, 65535)] = 8000
    """The web server's port."""
    workers: Annotated[int, Range(1, 256)] = 1
    """How many web processes to run."""
    public_url: Annotated[str, _url("https", "http")] = ""
    """The site's URL as browsers see it, such as `https://example.com/recs`."""
    path_prefix: str = ""
    """The path that the site is served under. If empty, the public URL's path."""
    trusted_proxies: tuple[_Network, ...] = ()
    """The IPs or networks of proxies trusted to set X-Forwarded headers."""
    network_readers: Annotated[int, Range(1, 100_000)] = 2
    """The most readers that one IP network counts as in an article's popularity."""
    hsts_days: Annotated[int, Range(0)] = 30
    """The days for which browsers insist on HTTPS, if the public URL uses it."""
    log_format: Literal["auto", "json", "text"] = "auto"
    """The logs' format: `json`, `text`, or `auto` for text only at a terminal."""
    access_log: bool = False
    """Whether to log each request."""
    time_zone: _TimeZone = "UTC"
    """The site's time zone, such as `Europe/Paris`."""
    nightly_at: time = time(3)
    """The local time of the nightly jobs."""
    minute_seconds: Annotated[int, Range(1, 3600)] = 60
    """The interval of the once-a-minute jobs. Others scale with it."""
    silence_minutes: Annotated[int, Range(1)] = 30
    """The minutes without any event after which the desk shows an alarm."""
    fetch_seconds: Annotated[int, Range(1, 600)] = 20
    """The time limit for fetching one feed or web page."""
    fetch_megabytes: Annotated[int, Range(1, 1000)] = 20
    """The size limit of a feed or page, also once unzipped."""
    fetch_private_networks: tuple[_Network, ...] = ()
    """Private IPs or networks allowed for feeds and webhooks."""
    related_days: Annotated[int, Range(1, 3650)] = 30
    """How far back related lists look for articles and reads."""
    retention_days: Annotated[int, Range(0, 36500)] = 400
    """How long events and served pages are kept; 0 for ever."""
    embedding_model: str = ""
    """A fastembed model for related lists, such as `Xenova/all-MiniLM-L6-v2`."""
    app: bool = True
    """Whether to serve the readers' app, open to anyone."""
    sign_up: bool = True
    """Whether readers may make accounts in the app."""
    site_name: str = "newsrec"
    """The name at the top of the app's pages."""
    mail_url: Annotated[str, _url("smtp", "smtp+tls", "smtp+ssl")] = ""
    """The SMTP URL, as `smtp+tls://user:pw@host:587`. If empty, mail goes to files."""
    mail_from: str = "newsrec@localhost"
    """The From address of all mail."""
    push_partitions: Annotated[int, Range(1, 64)] = 1
    """How many pairs of workers prepare notifications."""
    demo: bool = False
    """Whether this is a demo. `newsrec demo` sets it."""
    offline: OfflineSettings = field(default_factory=OfflineSettings)

    def __post_init__(self) -> None:
        if self.embedding_model and not find_spec("fastembed"):
            advice = "Run pip install '.[embeddings]' in newsrec's folder, or unset it."
            raise UserError(f"{variable('embedding_model')} needs fastembed. {advice}")
        if not re.fullmatch(r"(/[\w.~-]+)*", self.mount, re.ASCII) or self.mount in _OWN_PATHS:
            expected = f"a plain path such as /recs, other than {', '.join(_OWN_PATHS)}"
            raise UserError(f"{variable('path_prefix')} must be {expected}, not {self.mount!r}.")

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
    texts = given_variables()
    return read_settings(Config, texts, offline=read_settings(OfflineSettings, texts))


@cache
def policy() -> Policy:
    return read_settings(Policy, given_variables())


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
    return [
        variable(name) for each in (Config, Policy, OfflineSettings) for name in formats_of(each)
    ]


def given_variables() -> dict[str, str]:
    """Returns the environment's variables, and those of the home's file that it doesn't set."""
    home = _home()
    return {**_read_file(home / SETTINGS_FILE), **os.environ, variable("home"): str(home)}


def _home() -> Path:
    return Path(os.environ.get(variable("home")) or Config().home).expanduser().resolve()


def _read_file(path: Path) -> dict[str, str]:
    """Returns the file's variables as written. `${` is left alone, since a password may hold it."""
    # Not Path's methods, which raise if the home can't be entered.
    if not os.path.exists(path) or os.path.isdir(path):  # noqa: PTH110, PTH112
        return {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = [line for line in parse_stream(file) if line.key or line.error]
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"Can't read the settings in {path}: {error}") from error
    known = known_variables()
    for name, value, line, _ in lines:
        if name not in known:
            if not name or value is None or not name.isidentifier():  # It may be a stray secret.
                number = line.line + line.string.removesuffix(line.string.lstrip()).count("\n")
                raise UserError(f"Line {number} of {path} isn't NAME=value. Correct or remove it.")
            advice = suggestion(name, known, "Remove it.")
            raise UserError(f"{path} sets {name}, which is no setting. {advice}")
    return {str(line.key): line.value or "" for line in lines}
