"""The base of every API view: JSON in and out, a key, and problem documents."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from time import perf_counter
from typing import Any, TypeVar
from urllib.parse import unquote

import orjson
from django.http import HttpResponse, QueryDict
from drf_spectacular.utils import extend_schema
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.permissions import BasePermission
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from newsrec.files.columns import READERS
from newsrec.files.values import clean
from newsrec.pages.site_cache import SiteCache
from newsrec.web.api.access import BearerKey, IsEditor, IsServer, IsUnbound
from newsrec.web.api.known_options import check_options, options_of
from newsrec.web.api.problems import NotReady, TooLarge, problem_for
from newsrec.web.api.serializers import PROBLEM
from newsrec.web.state import site_cache_of, state_of

BODY_BYTES = 8 * 2**20
_ID = READERS["id"]
_SHORT_QUERY = 256  # characters; a site's pages send the same few again and again
_parsed = lru_cache(1024)(QueryDict)

Handler = TypeVar("Handler", bound=Callable[..., HttpResponse])


class _AlwaysJson(BaseContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), "application/json"


class Route(APIView):
    """An API view whose handlers get their path's ids decoded, and return rendered responses."""

    authentication_classes: Sequence[type[BaseAuthentication]] = (BearerKey,)
    permission_classes: Sequence[type[BasePermission]] = (IsServer,)
    content_negotiation_class = _AlwaysJson
    parser_classes = (JSONParser,)
    renderer_classes = (JSONRenderer,)
    http_method_names = ["get", "put", "post", "delete"]
    body_bytes = BODY_BYTES  # the most that a request may send

    def dispatch(self, request: Any, *args: Any, **ids: str) -> Any:
        started = perf_counter()
        if len(query := request.META.get("QUERY_STRING", "")) <= _SHORT_QUERY and query.isascii():
            request.GET = _parsed(query)
        decoded = {name: unquote(id, errors="surrogateescape") for name, id in ids.items()}
        response = super().dispatch(request, *args, **decoded)
        response["Server-Timing"] = f"app;dur={(perf_counter() - started) * 1000:.3f}"
        vars(self).clear()  # it and its request hold each other, and would wait for the collector
        return response

    def initial(self, request: Request, *args: Any, **ids: str) -> None:
        """Checks who is asking, and what for. There is no format or version to negotiate."""
        self.perform_authentication(request)
        self.check_permissions(request)
        self.check_throttles(request)
        method = str(request.method).lower()
        if request.META.get("QUERY_STRING") and self._has_handler(method):
            check_options(request.query_params, options_of(self, method))
        for name, id in ids.items():
            try:
                if clean(_ID, id) != id:
                    raise ValueError("starts or ends with a space")
            except ValueError as error:
                raise ValidationError({name: [str(error)]}) from None

    def handle_exception(self, exc: Exception) -> Any:
        return problem_for(exc)

    def _has_handler(self, method: str) -> bool:
        return method in self.http_method_names and hasattr(self, method)


class EditorRoute(Route):
    permission_classes = (IsEditor,)


class InstallationRoute(Route):
    """An editor's route to what all editions share, such as experiments."""

    permission_classes = (IsEditor, IsUnbound)


def operation(responses: dict[Any, Any], **schema: Any) -> Callable[[Handler], Handler]:
    """Describes a handler as `extend_schema` does. Any status not in `responses` is a problem."""
    otherwise = {("default", "application/problem+json"): PROBLEM}
    return extend_schema(responses=responses | otherwise, **schema)


def view_of(request: Request) -> Route:
    view: Route = (request.parser_context or {})["view"]
    return view


def bytes_of(request: Request) -> bytes:
    """Reads the body, which can be done only once, unless it is too large."""
    most = view_of(request).body_bytes
    declared = request.META.get("CONTENT_LENGTH") or "0"
    too_large = declared.isdecimal() and int(declared) > most
    body = b"" if too_large or request.stream is None else request.stream.read(most + 1)
    if too_large or len(body) > most:
        raise TooLarge(f"A request's body may have up to {most:,} bytes.")
    return body


def body_of(request: Request) -> Any:
    """Parses the body as JSON, whatever its Content-Type says, unless it is too large."""
    try:
        return orjson.loads(bytes_of(request))
    except orjson.JSONDecodeError as error:
        raise ParseError(f"The body isn't valid JSON: {error}.") from None


def json(value: object, status: int = 200) -> HttpResponse:
    headers = {"Content-Type": "application/json", "Cache-Control": "no-store"}
    return HttpResponse(orjson.dumps(value), status=status, headers=headers)


def no_content() -> HttpResponse:
    response = HttpResponse(status=204)
    del response["Content-Type"]
    return response


def ready_site(request: Request) -> SiteCache:
    if not state_of(request).ready.is_set():
        raise NotReady
    return site_cache_of(request)
