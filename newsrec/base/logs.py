"""Formats every process's log: a line a record, with the ids of what it was working on."""

import logging
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from json import dumps
from typing import Any

from newsrec.base.config import config
from newsrec.base.redaction import Redactor

# The ids of the request, task or job in hand. Each record has them as fields.
log_context: ContextVar[Mapping[str, object]] = ContextVar("log_context")

logger = logging.getLogger(__name__)


@contextmanager
def about(**ids: object) -> Iterator[None]:
    token = log_context.set({**log_context.get({}), **ids})
    try:
        yield
    finally:
        log_context.reset(token)


class Formatter(logging.Formatter):
    """Formats a redacted record as text or JSON, with any `extra={"fields": {...}}` it has."""

    def __init__(self) -> None:
        super().__init__()
        chosen = config().log_format
        self._as_json = chosen == "json" or (chosen == "auto" and not sys.stderr.isatty())

    def format(self, record: logging.LogRecord) -> str:
        redacted = Redactor(config())  # each time, since options of `up` change the settings
        message = redacted(record.getMessage())
        fields = {**log_context.get({}), **getattr(record, "fields", {})}
        trace = redacted(self.formatException(record.exc_info)) if record.exc_info else ""
        if not self._as_json:
            head = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
            line = " ".join([head, *(f"{name}={value}" for name, value in fields.items())])
            # Indented, so that no quoted text can pass for a record of its own.
            return "\n    ".join([*line.splitlines(), *trace.splitlines()])
        time = datetime.fromtimestamp(record.created, UTC)
        return dumps(
            {
                "time": time.isoformat(timespec="milliseconds"),
                "level": record.levelname.lower(),
                "logger": record.name,
                "message": message,
                "pid": record.process,
                **fields,
                **({"exception": trace} if trace else {}),
            }
        )


def install_hooks() -> None:
    """Routes warnings and uncaught exceptions through our logging."""
    logging.captureWarnings(True)
    # A hook that is already set, such as an error tracker's, stays.
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = lambda *error: logger.critical("The process failed", exc_info=error)
    if threading.excepthook is threading.__excepthook__:
        threading.excepthook = _log_failed_thread


def install_celery_hooks() -> None:
    """Routes Celery's output through our logging, and gives a task's records its name and id."""
    from celery import signals

    signals.setup_logging.connect(_leave_logging_alone)
    signals.task_prerun.connect(_begin_task)
    signals.task_postrun.connect(_end_task)


def _log_failed_thread(failure: threading.ExceptHookArgs) -> None:
    if not isinstance(failure.exc_value, SystemExit):
        logger.error("A thread failed", exc_info=failure.exc_value)


def _leave_logging_alone(**_: Any) -> None:
    """Stops Celery from adding handlers, which it does unless this signal has a receiver."""


def _begin_task(task_id: str, task: Any, **_: Any) -> None:
    task.request.log_token = log_context.set({"task": task.name, "task_id": task_id})


def _end_task(task: Any, **_: Any) -> None:
    log_context.reset(task.request.log_token)
