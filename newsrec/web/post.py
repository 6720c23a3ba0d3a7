"""The connection that mail goes out through."""

from django.conf import settings
from django.core.mail import get_connection
from django.core.mail.backends.base import BaseEmailBackend

from newsrec.config import config


def connection() -> BaseEmailBackend:
    if not config().mail_url:
        settings.EMAIL_FILE_PATH.mkdir(mode=0o700, exist_ok=True)
    backend: BaseEmailBackend = get_connection()
    return backend
