"""The views of a reader's own feeds, and those that issue and revoke their addresses."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter as Parameter
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from newsrec.audit.entries import Kind
from newsrec.base import clock
from newsrec.exports.feeds import addresses, formats, issues
from newsrec.exports.feeds.issues import HOLD_HOURS, MOST_HOLD_HOURS, FeedRequest, Issue
from newsrec.pages.batch_site import OfflineSite
from newsrec.web.api import options
from newsrec.web.api.access import actor_of, editions_of
from newsrec.web.api.base import InstallationRoute, Route, json, no_content, operation, ready_site
from newsrec.web.api.serializers import card
from newsrec_core.time import HOUR

_OPTIONS = [
    options.limit_parameter(options.PAGE_LIMIT),
    *options.FILTERS,
    Parameter(
        "hold_hours",
        {"type": "integer", "minimum": 1, "maximum": MOST_HOLD_HOURS},
        default=HOLD_HOURS,
        description="For how long after a first fetch the feed stays the same.",
    ),
    options.PEEK,
]
_PRIVATE = {
    "Cache-Control": "private, no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_ADDRESSES = inline_serializer("FeedAddresses", {name: s.CharField() for name in addresses.COLUMNS})
_OPTIONAL = ("url", "summary", "language", "image", "date_modified")
_ITEM: dict[str, Any] = {
    **{name: s.CharField() for name in ("id", "title", "content_text", "date_published")},
    **{name: s.CharField(required=False) for name in _OPTIONAL},
    "authors": inline_serializer("FeedAuthor", {"name": s.CharField()}, many=True, required=False),
    "tags": s.ListField(child=s.CharField(), required=False),
    "_newsrec": type(card("FeedCard").child)(),
}
_JSON_FEED = inline_serializer(
    "JsonFeed",
    {
        **{name: s.CharField() for name in ("version", "title", "home_page_url")},
        "_newsrec": inline_serializer("FeedIssue", {"request_id": s.CharField(allow_null=True)}),
        "items": inline_serializer("FeedItem", _ITEM, many=True),
    },
)


class FeedAddressesView(Route):
    @operation({200: _ADDRESSES}, request=None, parameters=_OPTIONS)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Gives the addresses of a reader's feeds, with these options. A repeat gives the same."""
        editions = editions_of(request)
        _asked(request, id, editions)  # so that a mistake shows now, and not when mail is sent
        [issued] = addresses.issue([id], request.query_params.urlencode(), editions)
        return json(issued)

    @operation({204: None})
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Revokes the addresses of a reader's feeds."""
        actor_of(request).require_all_editions("Revoking a reader's feeds")
        addresses.revoke(id)
        return no_content()


class AllFeedAddressesView(InstallationRoute):
    @operation(
        {204: None},
        parameters=[Parameter("dry_run", bool, description="Check the key, and revoke nothing.")],
    )
    def delete(self, request: Request) -> HttpResponse:
        """Revokes the addresses of every reader's feeds, as when an export of them has leaked."""
        if not options.flag(request.query_params, "dry_run"):
            addresses.revoke(None)
            actor_of(request).did("revoked the feeds of every", Kind.READER)
        return no_content()


class _FeedView(Route):
    """A feed, which its address alone opens. It has no rate limit: a provider fetches for all."""

    authentication_classes = ()
    permission_classes = ()
    http_method_names = ["get", "head"]


class RssFeedView(_FeedView):
    @operation({(200, "application/rss+xml"): OpenApiTypes.STR}, parameters=_OPTIONS)
    def get(self, request: Request, token: str) -> HttpResponse:
        """Gives a reader's picks as RSS 2.0."""
        return _feed(request, token, formats.rss, "application/rss+xml; charset=utf-8")


class JsonFeedView(_FeedView):
    @operation({200: _JSON_FEED}, parameters=_OPTIONS)
    def get(self, request: Request, token: str) -> HttpResponse:
        """Gives a reader's picks as JSON Feed 1.1."""
        # The format allows this type beside its own, and more providers know it.
        return _feed(request, token, formats.json_feed, "application/json")


def _feed(
    request: Request, token: str, write: Callable[[Issue, OfflineSite], bytes], content_type: str
) -> HttpResponse:
    if (address := addresses.find(token)) is None:
        raise NotFound("There is no feed at this address. It may have been revoked.")
    asked = _asked(request, address.reader_id, frozenset(address.editions))
    site = OfflineSite(ready_site(request), clock.now())
    body = write(issues.current(asked, site), site)
    headers = {"Content-Type": content_type, "Content-Length": str(len(body)), **_PRIVATE}
    return HttpResponse(b"" if request.method == "HEAD" else body, headers=headers)


def _asked(request: Request, reader_id: str, editions: frozenset[str]) -> FeedRequest:
    given = request.query_params
    selection = options.selection_in(given, options.PAGE_LIMIT, editions)
    selection["limit"] = options.limit(given, options.PAGE_LIMIT)
    hold = options.count(given, "hold_hours", MOST_HOLD_HOURS, HOLD_HOURS) * HOUR
    peek = options.flag(given, "peek") or request.method == "HEAD"
    return FeedRequest(reader_id, selection, hold, peek)
