"""Turns every error into an RFC 9457 problem document."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

import orjson
from django.conf import settings
from django.core.exceptions import PermissionDenied, SuspiciousOperation, TooManyFieldsSent
from django.http import HttpResponse
from rest_framework.exceptions import APIException, ValidationError

from newsrec.articles.editions import OthersArticle
from newsrec.pages.serving import ClaimContention
from newsrec.storage.failures import store_failure

logger = logging.getLogger(__name__)


class Conflict(APIException):
    status_code = HTTPStatus.CONFLICT


class TooLarge(APIException):
    status_code = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


class RateLimited(APIException):
    status_code = HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, detail: str, retry_seconds: int) -> None:
        super().__init__(detail)
        self.retry_seconds = retry_seconds


class NotReady(APIException):
    status_code = HTTPStatus.SERVICE_UNAVAILABLE
    default_detail = "This server is still starting."


def problem(status: int, detail: str, **more: object) -> HttpResponse:
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": int(status)}
    body = orjson.dumps({**document, "detail": detail.encode(errors="replace").decode(), **more})
    headers = {"Content-Type": "application/problem+json", "Cache-Control": "no-store"}
    response = HttpResponse(body, status=status, headers=headers)
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response["Retry-After"] = "1"
    return response


def problem_for(error: Exception) -> HttpResponse:
    match error:
        case ValidationError():
            faults = list(_faults(error.detail))
            return problem(error.status_code, _in_words(faults[0]), errors=faults[:100])
        case RateLimited():
            response = problem(error.status_code, str(error.detail))
            response["Retry-After"] = str(error.retry_seconds)
            return response
        case APIException():
            return problem(error.status_code, str(error.detail))
        case OthersArticle():
            return problem(HTTPStatus.NOT_FOUND, str(error))
        case PermissionDenied():
            return problem(HTTPStatus.FORBIDDEN, str(error))
        case TooManyFieldsSent():
            most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
            advice = f"A query may have up to {most:,} options. Use commas for several values."
            return problem(HTTPStatus.BAD_REQUEST, advice)
        case SuspiciousOperation():
            return problem(HTTPStatus.BAD_REQUEST, "The request is too large or malformed.")
        case ClaimContention():
            return problem(
                HTTPStatus.TOO_MANY_REQUESTS, "Too many requests for this reader overlap."
            )
    if failure := store_failure(error):
        logger.error("%s", failure)
        return problem(HTTPStatus.SERVICE_UNAVAILABLE, "A store is out of reach. Try again.")
    logger.error("A request failed", exc_info=error)
    return problem(HTTPStatus.INTERNAL_SERVER_ERROR, "The server's log says what went wrong.")


def _faults(detail: Any) -> Iterator[dict[str, Any]]:
    """Flattens DRF's nested errors, giving each its field and its position in a list."""
    if isinstance(detail, str):
        yield {"detail": detail}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        place: dict[str, Any] = {}
        if isinstance(key, int) and not isinstance(inner, str):
            place = {"position": key}
        elif isinstance(key, str) and key != "non_field_errors":
            place = {"field": key}
        yield from (place | fault for fault in _faults(inner))


def _in_words(fault: dict[str, Any]) -> str:
    where = f"At position {fault['position']}, counting from 0: " if "position" in fault else ""
    return where + " ".join(filter(None, (fault.get("field"), fault["detail"])))
