"""The settings of one installation, and where they come from.

Each is read from `NEWSREC_<NAME>` in the environment, else from `newsrec.env` in the home.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import time
from functools import cache
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from annotated_types import Ge, Interval, Predicate
from platformdirs import user_data_path
from pydantic import BeforeValidator, Field

from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.base.variables import fill, model_of, variable
from newsrec_core.policy import Policy

SETTINGS_FILE = "newsrec.env"
# With one of these as the prefix, nothing would tell whether a proxy had stripped it.
_OWN_PATHS = ("/api", "/api/v1", "/desk", "/static")


def _url(*schemes: str, one_host: bool = True) -> tuple[object, object]:
    starts = tuple(f"{scheme}://" for scheme in schemes)

    def accepts(url: str) -> bool:
        parts = urlsplit(url)  # It and `port` raise a ValueError if the URL is malformed.
        return url.startswith(starts) and url not in starts and not (one_host and parts.port == 0)

    return Predicate(accepts), Field(title=f"a URL that starts with {' or '.join(starts)}")


def _padded_time(text: str) -> str:
    hour, _, minute = text.partition(":")
    return f"{int(hour):02}:{int(minute or 0):02}"


_is_key = Predicate(lambda text: bool(re.fullmatch(r"[\w.:-]+", text)))
_is_network = Predicate(lambda text: bool(ip_network(text, strict=False)))
# A title says what the type takes, in a refusal and in the reference page.
_RedisUrl = Annotated[str, *_url("redis", "rediss", "unix")]
_KeyPrefix = Annotated[str, _is_key, Field(title="letters, digits and any of _ . : -")]
_TimeZone = Annotated[str, Predicate(ZoneInfo), Field(title="a zone's name such as Europe/Paris")]
_TimeOfDay = Annotated[time, BeforeValidator(_padded_time), Field(title="a time as HH:MM")]
_Network = Annotated[str, _is_network, Field(title="an IP or a network such as 10.0.0.0/8")]


@dataclass(frozen=True)
class Config:
    """The settings that say where a site keeps its data, how it is reached and when jobs run."""

    home: Path = field(default_factory=lambda: user_data_path("newsrec"))
    """The folder that holds all of the site's data."""
    redis_url: _RedisUrl = ""
    """The URL of a Redis or Valkey to use instead of the embedded one."""
    broker_url: _RedisUrl = ""
    """The URL of a separate Redis for Celery's queues."""
    mongo_url: Annotated[str, *_url("mongodb", "mongodb+srv", one_host=False)] = ""
    """The URL of your own MongoDB, with the database's name as its path."""
    database_url: Annotated[str, *_url("postgresql", "postgres", "sqlite")] = ""
    """The URL of a PostgreSQL or SQLite database. If empty, SQLite in the home."""
    redis_prefix: _KeyPrefix = "newsrec"
    """The prefix of every Redis key. Sites that share a Redis each need their own."""
    secret_key: str = ""
    """The secret that signs cookies. If empty, one is made and kept in the home."""
    host: str = "127.0.0.1"
    """The address that the web server listens on."""
    port: Annotated[int, Interval(ge=1, le=65535)] = 8000
    """The web server's port."""
    workers: Annotated[int, Interval(ge=1, le=256)] = 1
    """How many web processes to run."""
    public_url: Annotated[str, *_url("https", "http")] = ""
    """The site's URL as browsers see it, such as `https://example.com/recs`."""
    path_prefix: str = ""
    """The path that the site is served under. If empty, the public URL's path."""
    trusted_proxies: tuple[_Network, ...] = ()
    """The IPs or networks of proxies trusted to set X-Forwarded headers."""
    network_readers: Annotated[int, Interval(ge=1, le=100_000)] = 2
    """The most readers that one IP network counts as in an article's popularity."""
    hsts_days: Annotated[int, Ge(0)] = 30
    """The days for which browsers insist on HTTPS, if the public URL uses it."""
    log_format: Literal["auto", "json", "text"] = "auto"
    """The logs' format: `json`, `text`, or `auto` for text only at a terminal."""
    access_log: bool = False
    """Whether to log each request."""
    time_zone: _TimeZone = "UTC"
    """The site's time zone, such as `Europe/Paris`."""
    nightly_at: _TimeOfDay = time(3)
    """The local time of the nightly jobs."""
    minute_seconds: Annotated[int, Interval(ge=1, le=3600)] = 60
    """The interval of the once-a-minute jobs. Others scale with it."""
    silence_minutes: Annotated[int, Ge(1)] = 30
    """The minutes without any event after which the desk shows an alarm."""
    fetch_seconds: Annotated[int, Interval(ge=1, le=600)] = 20
    """The time limit for fetching one feed or web page."""
    fetch_megabytes: Annotated[int, Interval(ge=1, le=1000)] = 20
    """The size limit of a feed or page, also once unzipped."""
    fetch_private_networks: tuple[_Network, ...] = ()
    """Private IPs or networks allowed for feeds, pages and webhooks."""
    widget_adds_pages: bool = True
    """Whether to add the article of any unknown page that the widget is on."""
    widget_counts_visitors: bool = False
    """Whether to count the reads of visitors who gave no consent, as totals with no identifier."""
    check_pages: bool = True
    """Whether to check articles' pages, and withdraw those that have gone."""
    related_days: Annotated[int, Interval(ge=1, le=3650)] = 30
    """How far back related lists look for articles and reads."""
    retention_days: Annotated[int, Interval(ge=0, le=36500)] = 400
    """How long events and served pages are kept; 0 for ever."""
    embedding_model: str = ""
    """The [model](related.md#embeddings) that relates articles by meaning, if any."""
    app: bool = True
    """Whether to serve the readers' app, open to anyone."""
    sign_up: bool = True
    """Whether readers may make accounts in the app."""
    site_name: str = "newsrec"
    """The name at the top of the app's pages."""
    mail_url: Annotated[str, *_url("smtp", "smtp+tls", "smtp+ssl")] = ""
    """The SMTP URL, as `smtp+tls://user:pw@host:587`. If empty, mail goes to files."""
    mail_from: str = "newsrec@localhost"
    """The From address of all mail."""
    push_partitions: Annotated[int, Interval(ge=1, le=64)] = 1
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
    given = given_variables()
    return fill(Config, given, offline=fill(OfflineSettings, given))


@cache
def policy() -> Policy:
    return fill(Policy, given_variables())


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
    return list(model_of(Config, Policy, OfflineSettings).model_fields)


def given_variables() -> dict[str, Any]:
    """Returns the values that the environment or else the home's file sets, None if empty."""
    home = _home()
    given: dict[str, Any] = {variable("home"): str(home), "file": home / SETTINGS_FILE}
    return model_of(Config, Policy, OfflineSettings)(**given).model_dump(exclude_unset=True)


def _home() -> Path:
    return Path(os.environ.get(variable("home")) or Config().home).expanduser().resolve()
