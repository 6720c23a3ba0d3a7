"""The view that takes Ghost's webhooks, and the check of their signatures."""

import hmac
import json as lenient_json
import re
from dataclasses import asdict
from typing import Any

from django.http import HttpResponse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, ParseError, ValidationError
from rest_framework.request import Request

from newsrec.accounts import keys
from newsrec.base import clock
from newsrec.models import ApiKey, Role
from newsrec.sources.cms import ghost_deliveries
from newsrec.sources.cms.posts import BadPost
from newsrec.storage import deadlines
from newsrec.web.api.access import actor_of, hold_to_limit
from newsrec.web.api.base import Route, bytes_of, json, operation, view_of
from newsrec_core.time import MINUTE

HEADER = "X-Ghost-Signature"
GOOD_FOR = 5 * MINUTE  # either side of now, since the two clocks may differ

_SIGNATURE = re.compile(r"sha256=([0-9a-f]{64}), ?t=([0-9]{1,15})")
_DELIVERY = inline_serializer(
    "GhostDelivery",
    {"post": serializers.DictField(required=False, help_text="Its `current` and `previous`.")},
)
_COUNTS = ("added", "updated", "unchanged")
_APPLIED = inline_serializer("GhostOutcome", {name: serializers.IntegerField() for name in _COUNTS})


class GhostSignature(BaseAuthentication):
    """Finds the key whose secret signed the body and the time, and leaves both on the view."""

    def authenticate(self, request: Request) -> tuple[ApiKey, str]:
        if not (signature := _SIGNATURE.fullmatch(request.headers.get(HEADER, "").strip())):
            raise AuthenticationFailed(
                f"This needs Ghost's {HEADER}, with a time. Give the webhook the secret that "
                "`newsrec key create NAME --ghost` prints."
            )
        digest, time = signature.groups()
        if abs(clock.now() - int(time)) > GOOD_FOR:
            raise AuthenticationFailed("This signature is out of date. Check both servers' clocks.")
        body = bytes_of(request)
        signed = body + time.encode()
        working = ApiKey.objects.filter(revoked_at=None, role=Role.SERVER)
        for key in deadlines.sql(lambda: list(working)):
            expected = hmac.digest(keys.signing_secret(key).encode(), signed, "sha256")
            if hmac.compare_digest(expected.hex(), digest):
                hold_to_limit(key, request)
                vars(view_of(request)).update(body=body, signed_at=int(time))
                return key, key.role
        raise AuthenticationFailed("This signature is wrong, or its key has been revoked.")


class GhostSignatureScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = GhostSignature
    name = "ghostSignature"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = (
            "Ghost sends `sha256=HEX, t=MILLISECONDS`: the HMAC of the body and then that time, by "
            "the secret from `newsrec key create NAME --ghost`. On the API's page, give the secret."
        )
        return {"type": "apiKey", "in": "header", "name": HEADER, "description": description}


class GhostView(Route):
    authentication_classes = (GhostSignature,)
    body: bytes
    signed_at: int

    @operation({200: _APPLIED}, request=_DELIVERY)
    def post(self, request: Request) -> HttpResponse:
        """Takes a webhook of Ghost's, and publishes, changes or withdraws its post.

        A delivery that is older than one already taken changes nothing, nor does one that is about
        a page, a member or a tag.
        """
        try:
            # Ghost cuts its excerpts even within an emoji, and orjson refuses half of one.
            payload = lenient_json.loads(self.body)
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body isn't valid JSON: {error}.") from None
        try:
            outcome = asdict(ghost_deliveries.apply(actor_of(request), payload, self.signed_at))
        except BadPost as error:
            raise ValidationError({"post": [str(error)]}) from None
        return json({name: outcome[name] for name in _COUNTS})
