"""The views that the WordPress plug-in calls: to connect its site, and to send its posts."""

from typing import Any
from urllib.parse import urlsplit

from django.http import HttpResponse
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from newsrec.accounts import keys
from newsrec.articles import editions
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.models import ApiKey
from newsrec.sources.cms import wordpress_deliveries
from newsrec.storage import deliveries
from newsrec.web.api.access import actor_of
from newsrec.web.api.base import Route, body_of, json, operation
from newsrec.web.api.bodies import fields_in, fields_of
from newsrec.web.api.problems import Conflict
from newsrec.web.widget.origins import normal_origin

MOST_POSTS = 100

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_CONNECTED = inline_serializer(
    "WordPressConnected",
    {
        "script": s.CharField(help_text="The widget's script, as browsers reach it."),
        "public_key": s.CharField(help_text="The widget's key, for the site's origin."),
        "meta_keys": s.ListField(child=s.CharField(), help_text="Custom fields to send."),
        "warning": s.CharField(allow_null=True),
    },
)
_RESULT: dict[str, Any] = {
    "article_id": s.CharField(allow_null=True, help_text="Null if the post isn't published."),
    "error": s.CharField(allow_null=True, help_text="Why the post was refused."),
}
_DELIVERED = inline_serializer(
    "WordPressResults", {"posts": inline_serializer("WordPressResult", _RESULT, many=True)}
)


class _Address(s.CharField):
    """A site's address, which may have a path. Its value has no slash at its end."""

    def __init__(self, help_text: str) -> None:
        super().__init__(max_length=2000, help_text=help_text)

    def to_internal_value(self, data: Any) -> str:
        address = super().to_internal_value(data)
        try:
            _origin_of(address)
        except (UserError, ValueError):
            raise s.ValidationError("isn't an address such as https://www.example.com") from None
        return address.rstrip("/")


class WordPressConnection(s.Serializer[Any]):
    site = _Address(help_text="The WordPress site's address.")
    address = _Address(help_text="The address at which the site reaches newsrec.")


class WordPressBatch(s.Serializer[Any]):
    site = _Address(help_text="The WordPress site's address.")
    read_at = s.IntegerField(
        min_value=0, max_value=2**63 - 1, help_text="When the posts were read, in microseconds."
    )
    posts = s.ListField(
        child=s.DictField(),
        max_length=MOST_POSTS,
        help_text="As the REST API gives them, with `_embedded` and `access`.",
    )


class WordPressConnectionView(Route):
    @operation({200: _CONNECTED}, request=WordPressConnection)
    def post(self, request: Request) -> HttpResponse:
        """Gives a WordPress site what it needs, and makes its widget's key the first time.

        That key has the name of the one that asks, and works only from the site's origin.
        """
        given = fields_of(request, WordPressConnection)
        assert isinstance(request.user, ApiKey)
        try:
            key = keys.public_key_for(request.user, _origin_of(given["site"]), actor_of(request))
        except UserError as error:
            raise PermissionDenied(str(error)) from None
        address = config().address if config().public_url else f"{given['address']}/"
        return json(
            {
                "script": f"{address}api/v1/widget.js",
                "public_key": key,
                "meta_keys": wordpress_deliveries.META_KEYS,
                "warning": _warning(given["site"], address),
            }
        )


class WordPressView(Route):
    @operation({200: _DELIVERED}, request=WordPressBatch)
    def post(self, request: Request) -> HttpResponse:
        """Publishes, changes or withdraws up to 100 of a WordPress site's posts.

        A bad post gets an `error`, and stops no other. The batch gets 409 if the site's earlier
        one is still being written, or if one with a later `read_at` has come.
        """
        given, actor = _batch_in(request), actor_of(request)
        # So that one edition's key can't put another's site out of turn.
        sender = given["site"] + editions.in_words(actor.editions)
        try:
            with deliveries.in_turn(sender, given["read_at"]):
                results = wordpress_deliveries.apply(actor, given["posts"])
        except deliveries.OutOfTurn as error:
            raise Conflict(str(error)) from None
        return json({"posts": results})


def _batch_in(request: Request) -> dict[str, Any]:
    """Returns a batch's fields. Its posts are checked later, so that a bad one stops no other."""
    body = body_of(request)
    posts = body.get("posts") if isinstance(body, dict) else None
    if not isinstance(posts, list) or len(posts) > MOST_POSTS:
        raise s.ValidationError({"posts": [f"must be a list of up to {MOST_POSTS} posts"]})
    return {**fields_in(body | {"posts": []}, request, WordPressBatch), "posts": posts}


def _origin_of(address: str) -> str:
    url = urlsplit(address)
    return normal_origin(f"{url.scheme}://{url.netloc}")


def _warning(site: str, address: str) -> str | None:
    """Returns why the site's visitors can't load the widget from this address, if they can't."""
    theirs, ours = urlsplit(site), urlsplit(address)
    if ours.hostname in _THIS_MACHINE:
        why = theirs.hostname not in _THIS_MACHINE and "only that machine reaches it"
    else:
        why = (theirs.scheme, ours.scheme) == ("https", "http") and "it isn't HTTPS, as the site is"
    advice = "Set NEWSREC_PUBLIC_URL to newsrec's public address, restart it, and save again."
    return f"Visitors can't load the widget from {address}, since {why}. {advice}" if why else None
