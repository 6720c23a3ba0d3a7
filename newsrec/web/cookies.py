"""Names, sets and deletes the app's cookies, all with one lifetime and one scope."""

from typing import Literal

from django.conf import settings
from django.http import HttpResponse

from newsrec.base.config import config
from newsrec_core.time import DAY, SECOND

_KEPT_FOR = 365 * DAY


def cookie_name(purpose: Literal["reader", "owner", "first", "browser", "push"]) -> str:
    """Returns a cookie's name, which has the port since browsers share cookies among ports."""
    return f"newsrec_{purpose}_{config().port}"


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
