"""The view that issues a reader's token."""

from typing import Any

from django.http import HttpResponse
from rest_framework import serializers as s
from rest_framework.request import Request

from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.models import ApiKey
from newsrec.web.api import reader_tokens
from newsrec.web.api.base import Route, body_of, json, operation
from newsrec.web.api.bodies import fields_in, refuse_unknown
from newsrec_core.time import DAY, HOUR, SECOND


class TokenRequestSerializer(s.Serializer[Any]):
    may_be_left_out = True
    lifetime_seconds = s.IntegerField(min_value=1, max_value=DAY // SECOND, default=HOUR // SECOND)


class ReaderTokenSerializer(s.Serializer[Any]):
    token = s.CharField(help_text="A bearer key for this reader's pages, layout and events.")
    expires_at = s.DateTimeField()


class TokenView(Route):
    @operation({200: ReaderTokenSerializer}, request=TokenRequestSerializer)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Issues a token with which a browser or a native app acts as this reader, and no other."""
        body = {} if request.stream is None else body_of(request)
        refuse_unknown(["lifetime_seconds"], body)
        seconds = fields_in(body, request, TokenRequestSerializer)["lifetime_seconds"]
        expires_at = clock.now() + seconds * SECOND
        assert isinstance(request.user, ApiKey)
        token = reader_tokens.issue(request.user, id, expires_at)
        return json({"token": token, "expires_at": format_time(expires_at)})
