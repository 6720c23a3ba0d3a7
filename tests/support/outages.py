"""Points a store's real driver at a place where nothing answers."""

from contextlib import contextmanager
from unittest import mock

from django.db import connection
from pymongo import MongoClient
from sqlalchemy import create_engine

from newsrec.storage import mongo
from newsrec.storage.log import database


@contextmanager
def mongodb_down(folder):
    address = str(folder / "gone.sock").replace("/", "%2F")
    with (
        MongoClient(f"mongodb://{address}", serverSelectionTimeoutMS=0) as nowhere,
        mock.patch.object(mongo, "database", lambda: nowhere["newsrec"]),
    ):
        yield


@contextmanager
def sql_down(folder):
    gone = folder / "gone" / "file"
    where = {"NAME" if connection.vendor == "sqlite" else "HOST": str(gone)}
    connection.close()
    with (
        mock.patch.dict(connection.settings_dict, where),
        mock.patch.object(database, "engine", lambda: create_engine(f"sqlite:///{gone}")),
    ):
        yield
