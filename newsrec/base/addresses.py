"""Gives each store's address: its configured URL, or else its place in the home."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, unquote, unquote_plus, urlencode, urlsplit

from newsrec.base.config import Config
from newsrec.base.home import Home


def redis_socket(config: Config) -> Path:
    return Home(config.home).sockets / "redis.sock"


def mongo_socket(config: Config) -> Path:
    return Home(config.home).sockets / "mongodb.sock"


def redis_url(config: Config) -> str:
    return config.redis_url or f"unix://{redis_socket(config)}"


def broker_url(config: Config) -> str:
    """Returns the broker's URL as Celery spells it: unlike redis-py, for sockets and TLS."""
    url = config.broker_url or redis_url(config)
    parts = urlsplit(url)
    query = {name: values[-1] for name, values in parse_qs(parts.query).items()}
    if parts.scheme == "unix":
        database = urlencode({"virtual_host": query.get("db", "0")})
        return f"redis+socket://{parts.netloc}{parts.path}?{database}"
    if parts.scheme == "rediss":
        # Unless told to, Celery doesn't check the server's certificate.
        return parts._replace(query=urlencode({"ssl_cert_reqs": "required", **query})).geturl()
    return url


def mongo_url(config: Config) -> str:
    return config.mongo_url or f"mongodb://{quote(str(mongo_socket(config)), safe='')}"


def mongo_database(config: Config) -> str:
    return unquote(urlsplit(config.mongo_url).path.strip("/")) or "newsrec"


def django_database(config: Config) -> dict[str, Any]:
    if file := sqlite_file(config):
        return {
            "ENGINE": "newsrec.storage.backends.sqlite",
            "NAME": file,
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL",
                # A deferred transaction fails at once, without waiting, if another writes first.
                "transaction_mode": "IMMEDIATE",
            },
        }
    url = urlsplit(config.database_url)
    return {
        "ENGINE": "newsrec.storage.backends.postgresql",
        "NAME": unquote_plus(url.path[1:]),
        "USER": unquote(url.username or ""),
        "PASSWORD": unquote(url.password or ""),
        "HOST": unquote(url.hostname or ""),
        "PORT": url.port or "",
        "OPTIONS": options_of(config.database_url),
    }


def options_of(url: str) -> dict[str, str | int]:
    """Returns the options in a URL's query, with whole numbers as numbers."""
    query = parse_qs(urlsplit(url).query)
    return {name: int(text) if text.isdecimal() else text for name, (text, *_) in query.items()}


def log_database_url(config: Config) -> str:
    """Returns the log's SQLAlchemy URL. SQLite has one writer a file, so the log has its own."""
    file = sqlite_file(config)
    if file is None:
        return "postgresql+psycopg://" + config.database_url.partition("://")[2]
    if config.database_url:
        return f"sqlite:///{quote(str(file.with_stem(f'{file.stem}-log')))}"
    return f"sqlite:///{quote(str(Home(config.home).log_database))}"


def sqlite_file(config: Config) -> Path | None:
    if not config.database_url:
        return Home(config.home).django_database
    url = urlsplit(config.database_url)
    # Three slashes start a relative path, taken from the home, and four an absolute one.
    return config.home / unquote(url.path[1:]) if url.scheme == "sqlite" else None
