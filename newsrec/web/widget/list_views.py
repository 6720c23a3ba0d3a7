"""The views that serve picks: by GET for nobody in particular, and by POST for one visitor."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from newsrec.base.config import config
from newsrec.web.api import options
from newsrec.web.api.base import json, operation
from newsrec.web.api.bodies import fields_of, shared
from newsrec.web.widget import serializers, visitors
from newsrec.web.widget.access import WidgetRoute, may_record
from newsrec.web.widget.layouts import Asker, FilledPage, fill

# A withdrawn article stays in caches for as long as these add up to.
CACHED = "public, max-age=30, stale-while-revalidate=30, stale-if-error=300"
BRIEFLY_CACHED = "public, max-age=2"

_SELECTION = [options.limit_parameter(serializers.MOST_PICKS), *options.FILTERS]


class _ListRoute(WidgetRoute):
    http_method_names = ["get", "head", "post"]
    open_without_redis = True


class WidgetLayoutView(_ListRoute):
    @operation(
        {200: serializers.WidgetLayoutSerializer},
        parameters=serializers.as_parameters(serializers.SharedLayoutSerializer),
    )
    def get(self, request: Request) -> HttpResponse:
        """Fills a page's modules for nobody in particular. A CDN may cache the answer."""
        filled = fill(request, _query_of(request, serializers.SharedLayoutSerializer), Asker())
        return _cacheable(_as_layout(filled), filled)

    @operation(
        {200: serializers.WidgetLayoutSerializer}, request=serializers.WidgetLayoutRequestSerializer
    )
    def post(self, request: Request) -> HttpResponse:
        """Fills a page's modules, with no article twice. With a reader, it is logged as served."""
        page = fields_of(request, serializers.WidgetLayoutRequestSerializer)
        return _as_layout(fill(request, page, _asker(request, page)))


class WidgetPicksView(_ListRoute):
    @operation(
        {200: serializers.WidgetPicksSerializer},
        parameters=[*serializers.as_parameters(serializers.SharedPicksSerializer), *_SELECTION],
    )
    def get(self, request: Request) -> HttpResponse:
        """Returns one list for nobody in particular. A CDN may cache the answer."""
        page = _query_of(request, serializers.SharedPicksSerializer)
        filled = fill(request, _with_one_module(request, page), Asker())
        return _cacheable(_as_picks(filled), filled)

    @operation(
        {200: serializers.WidgetPicksSerializer},
        parameters=_SELECTION,
        request=serializers.WidgetPicksRequestSerializer,
    )
    def post(self, request: Request) -> HttpResponse:
        """Returns one list, as a layout of one module. With a reader, it is logged as served."""
        page = fields_of(request, serializers.WidgetPicksRequestSerializer)
        return _as_picks(fill(request, _with_one_module(request, page), _asker(request, page)))


def _query_of(request: Request, serializer_class: type[Serializer[Any]]) -> Any:
    given = {name: value for name, value in request.query_params.dict().items() if value}
    return shared(serializer_class).run_validation(given)


def _asker(request: Request, page: Mapping[str, Any]) -> Asker:
    if "reader" not in page or not may_record(request):
        return Asker.of(request, "")
    return Asker.of(request, visitors.reader_of(request, page["reader"], for_page=True))


def _with_one_module(request: Request, page: Mapping[str, Any]) -> dict[str, Any]:
    limit = options.selection(request, serializers.MOST_PICKS)["limit"]
    list_name, surface = page.get("list", "recommended"), page.get("surface")
    module = {"name": surface or list_name, "list": list_name, "limit": limit, "surface": surface}
    return {**page, "modules": [module]}


def _as_layout(filled: FilledPage) -> HttpResponse:
    counts = config().widget_counts_visitors
    return json({"request_id": filled.request_id, "counts": counts, "modules": filled.modules})


def _as_picks(filled: FilledPage) -> HttpResponse:
    [module] = filled.modules
    shown = {name: module[name] for name in ("list", "heading", "items")}
    return json({"request_id": filled.request_id, **shown})


def _cacheable(response: HttpResponse, filled: FilledPage) -> HttpResponse:
    """Lets caches keep the answer: only briefly if it is degraded, or empty as on a new site."""
    is_empty = filled.modules and not any(module["items"] for module in filled.modules)
    response["Cache-Control"] = BRIEFLY_CACHED if filled.degraded or is_empty else CACHED
    return response
