"""Django's backend, with connections that notice a hung server."""

from types import SimpleNamespace

import psycopg
from django.db.backends.postgresql import base

from newsrec.storage.postgresql import connect


class DatabaseWrapper(base.DatabaseWrapper):
    Database = SimpleNamespace(**vars(psycopg) | {"connect": connect})  # type: ignore[assignment]
