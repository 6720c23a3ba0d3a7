"""Django's SQLite backend, whose writes wait for a locked file only up to the lock time-out."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db.backends.sqlite3 import base

from newsrec.storage import sqlite


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.execute_wrappers.append(self._execute)

    def get_connection_params(self) -> dict[str, Any]:
        return super().get_connection_params() | {"timeout": settings.STORE_TIMEOUTS.lock}

    def _execute(self, execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
        # A transaction has the lock from its start, and may be what the others are waiting for.
        writes = statement.startswith(("BEGIN", "INSERT", "UPDATE", "DELETE"))
        if not writes or self.connection.in_transaction:
            return execute(statement, *rest)
        with sqlite.attempt_to_write(str(self.settings_dict["NAME"])):
            return execute(statement, *rest)
