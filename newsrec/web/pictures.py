"""Serves uploaded pictures to readers."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from newsrec.base.errors import StoreDown
from newsrec.base.picture_addresses import path_of
from newsrec.storage import deadlines, pictures

# A shared cache asks again within the hour, so that a withdrawal reaches it.
_CACHING = f"public, max-age={365 * 24 * 3600}, s-maxage=3600, immutable"
_SECONDS_TO_WAIT = 2


@require_safe
def picture(request: HttpRequest, name: str) -> HttpResponse:
    """Serves a picture to anyone who has its address, which can't be guessed."""
    path = path_of(name)
    try:
        jpeg = deadlines.mongodb_within(_SECONDS_TO_WAIT, pictures.get_for_readers, path)
    except StoreDown:
        return _without_picture(HTTPStatus.SERVICE_UNAVAILABLE)
    if jpeg is None:
        return _without_picture(HTTPStatus.NOT_FOUND)
    headers = {
        "Cache-Control": _CACHING,
        "Content-Length": len(jpeg),
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Resource-Policy": "cross-origin",
    }
    return HttpResponse(jpeg, "image/jpeg", headers=headers)


def _without_picture(status: HTTPStatus) -> HttpResponse:
    return HttpResponse(status=status, headers={"Cache-Control": "no-store"})
