"""Tells a store's failure from any other error, and puts it into words.

The drivers are imported only when needed, since each adds to every command's start.
"""

import re
import sqlite3

from newsrec.base.errors import StoreDown, UserError

# Replies of a server that is up but can't serve: it is full, or no longer the primary.
_REDIS_REFUSALS = {"OOM", "MISCONF", "READONLY", "NOREPLICAS", "BUSY", "TRYAGAIN", "EXECABORT"}
# CursorNotFound, QueryPlanKilled, ExceededTimeLimit, Interrupted and OutOfDiskSpace
_MONGODB_REFUSALS = {43, 175, 262, 11601, 14031}
# read_only_sql_transaction and idle_in_transaction_session_timeout
_POSTGRESQL_REFUSALS = {"25006", "25P03"}


def store_failure(error: Exception) -> UserError | None:
    """Returns a UserError if this error means that a store is out of order, or else None."""
    if not (store := _failed_store(error)):
        return None
    return UserError(
        f"{store} failed: {cause_of(error)}. Check that it is in order, and try again."
    )


def _failed_store(error: Exception) -> str | None:
    import kombu.exceptions
    import pymongo.errors as mongodb
    import redis.exceptions
    from django import db
    from sqlalchemy import exc as log

    match error:
        case StoreDown():
            return error.store
        case redis.ConnectionError() | redis.TimeoutError() | redis.exceptions.ClusterError():
            return "Redis"
        case redis.ResponseError() if error.status_code in _REDIS_REFUSALS:
            return "Redis"
        case kombu.exceptions.OperationalError():
            return "The Redis with Celery's queues"
        case mongodb.ConnectionFailure() | mongodb.WriteConcernError():
            return "MongoDB"
        case mongodb.BulkWriteError():
            codes = {each["code"] for each in error.details["writeErrors"]}
            return "MongoDB" if codes <= _MONGODB_REFUSALS else None
        case mongodb.OperationFailure() if error.code in _MONGODB_REFUSALS:
            return "MongoDB"
        case db.OperationalError() | log.OperationalError() | sqlite3.OperationalError():
            return "The SQL database"
        case db.InterfaceError() | log.InterfaceError() | log.TimeoutError():
            return "The SQL database"
        case _ if getattr(error.__cause__, "sqlstate", None) in _POSTGRESQL_REFUSALS:
            return "The SQL database"
    return None


def cause_of(error: Exception) -> str:
    """Returns the error's first line, without pymongo's account of its time-outs and topology."""
    return re.split(r"\n| \(configured timeouts|, Timeout: ", str(error).strip())[0].rstrip(".")
