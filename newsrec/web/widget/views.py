"""The widget's views: issuing a pass, serving picks, recording events and erasing a reader."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.http import HttpResponse
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from newsrec.accounts import readers
from newsrec.base.errors import StoreDown
from newsrec.models import ApiKey
from newsrec.storage import deadlines
from newsrec.web.api import options
from newsrec.web.api.base import json, no_content, operation, ready_site
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.serializers import RECORDED
from newsrec.web.user_agents import device_of, from_crawler
from newsrec.web.widget import host_page, picks, reports, serializers, tokens, unknown_pages
from newsrec.web.widget.access import WidgetRoute, may_record
from newsrec.web.widget.items import heading, items_of
from newsrec_core.catalogue import Catalogue
from newsrec_core.query import Query


class WidgetPassView(WidgetRoute):
    @operation({200: serializers.PassSerializer}, request=None)
    def post(self, request: Request) -> HttpResponse:
        """Issues a pass for a visitor who has consented. Nothing is stored until it is used."""
        if not may_record(request):
            raise PermissionDenied("Global Privacy Control is on, or this is a crawler.")
        return json({"reader": tokens.new_pass()})


class WidgetPicksView(WidgetRoute):
    open_without_redis = True

    @operation(
        {200: serializers.PICKS},
        parameters=[options.limit_parameter(serializers.MOST_PICKS), *options.FILTERS],
        request=serializers.WishSerializer,
    )
    def post(self, request: Request) -> HttpResponse:
        """Returns articles other than the page's own. With a reader, they are logged as served."""
        site_cache, fields = ready_site(request), fields_of(request, serializers.WishSerializer)
        asked = _picks_request(request, fields, site_cache.snapshot.catalogue)
        chosen = picks.choose(asked, site_cache)
        return json(
            {
                "list": chosen.list_name,
                "heading": heading(chosen.list_name, fields["locale"]),
                "request_id": chosen.request_id,
                "items": items_of(chosen, asked.reader_id, fields["locale"], site_cache),
            }
        )


class WidgetEventsView(WidgetRoute):
    @operation({200: RECORDED}, request=serializers.ReportsSerializer)
    def post(self, request: Request) -> HttpResponse:
        """Records what a reader saw and read. Sending a report twice changes nothing."""
        fields = fields_of(request, serializers.ReportsSerializer)
        reader_id = tokens.reader_of(fields["reader"])
        catalogue = ready_site(request).snapshot.catalogue
        reported = fields["events"] if may_record(request) else []
        address = request.META.get("REMOTE_ADDR", "")
        outcome = reports.record(
            _key_of(request), reader_id, reported, device_of(request), address, catalogue
        )
        return json({"added": outcome.added, "unchanged": outcome.unchanged})


class WidgetEraseView(WidgetRoute):
    @operation({204: None}, request=serializers.PassSerializer)
    def post(self, request: Request) -> HttpResponse:
        """Erases all about a reader who has withdrawn consent."""
        readers.erase(tokens.reader_of(fields_of(request, serializers.PassSerializer)["reader"]))
        return no_content()


def _key_of(request: Request) -> ApiKey:
    assert isinstance(request.auth, ApiKey)
    return request.auth


def _picks_request(
    request: Request, fields: dict[str, Any], catalogue: Catalogue
) -> picks.PicksRequest:
    selection = options.selection(request, serializers.MOST_PICKS)
    reader_id = None
    if "reader" in fields and may_record(request):
        reader_id = tokens.reader_of(fields["reader"])
        with suppress(StoreDown):  # picks are served while the log is out of reach
            deadlines.sql(tokens.check_not_erased, reader_id)
    try:
        host_article = host_page.article_on(catalogue, fields)
    except StoreDown:
        host_article = None
    else:
        if host_article is None:
            unknown_pages.note(_key_of(request), fields)
    if host_article:
        selection["exclude"] |= {host_article.id}
    public = from_crawler(request) and fields["list"] == "recommended"
    return picks.PicksRequest(
        list_name="hot" if public else fields["list"],
        reader_id=reader_id,
        host_article=host_article,
        query=partial(Query, device=device_of(request), **selection),
        surface=f"widget:{fields['surface']}" if "surface" in fields else "widget",
    )
