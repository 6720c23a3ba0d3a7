"""Tells a site from a mistyped home or URL, in which a command would find an empty one."""

from pathlib import Path

from django.db import connection

from newsrec.base.addresses import sqlite_file
from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.base.home import Home


def check_home(config: Config) -> None:
    """Refuses a home that lacks a part of the site which no setting puts elsewhere.

    Nothing is made. Redis is no such part, since it is rebuilt from the others.
    """
    home = Home(config.home)
    parts = [
        sqlite_file(config),
        None if config.mongo_url else home.path / "mongodb",
        None if config.secret_key else home.secret_file,
    ]
    if missing := [part for part in parts if part and _is_missing(part)]:
        cause = "it doesn't exist" if _is_missing(home.path) else f"{missing[0]} is missing"
        raise UserError(
            f"There is no site in {home.path}: {cause}. "
            "Set NEWSREC_HOME to the site's home, or begin a site with `newsrec up`."
        )


def check_stores(config: Config) -> None:
    """Refuses a SQL database or a MongoDB that newsrec has never set up."""
    from newsrec.storage import mongo

    if "newsrec_apikey" not in connection.introspection.table_names():
        store, variable = "SQL database", "DATABASE_URL" if config.database_url else "HOME"
    elif not mongo.database()["meta"].find_one():
        store, variable = "MongoDB", "MONGO_URL" if config.mongo_url else "HOME"
    else:
        return
    raise UserError(
        f"There is no site in the {store} of {config.home}. "
        f"Correct NEWSREC_{variable}, or begin a site with `newsrec up`."
    )


def _is_missing(path: Path) -> bool:
    """Says whether a path is known not to exist. Opening the home reports an unreadable one."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
