"""Sets and deletes the app's cookies, all with one lifetime and one scope."""

from django.conf import settings
from django.http import HttpResponse

from newsrec_core.time import DAY, SECOND

_KEPT_FOR = 365 * DAY


def set_cookie(response: HttpResponse, name: str, value: str, for_scripts: bool = False) -> None:
    response.set_cookie(
        name,
        value,
        max_age=_KEPT_FOR // SECOND,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=not for_scripts,
        samesite="Lax",
    )


def delete_cookie(response: HttpResponse, name: str) -> None:
    response.delete_cookie(name, path=settings.SESSION_COOKIE_PATH, samesite="Lax")
