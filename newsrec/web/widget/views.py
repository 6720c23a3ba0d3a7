"""The widget's views: issuing a pass, recording events, signing in and erasing a reader."""

from django.http import HttpResponse
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from newsrec.accounts import readers
from newsrec.base import clock
from newsrec.web.api import reader_tokens
from newsrec.web.api.base import json, no_content, operation
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.serializers import RECORDED
from newsrec.web.widget import passes, reports, serializers, visitors
from newsrec.web.widget.access import WidgetRoute, may_record


class WidgetPassView(WidgetRoute):
    @operation({200: serializers.PassSerializer}, request=None)
    def post(self, request: Request) -> HttpResponse:
        """Issues a pass for a visitor who has consented. Nothing is stored until it is used."""
        if not may_record(request):
            raise PermissionDenied("Global Privacy Control is on, or this is a crawler.")
        return json({"reader": passes.new_pass()})


class WidgetEventsView(WidgetRoute):
    @operation({200: RECORDED}, request=serializers.ReportsSerializer)
    def post(self, request: Request) -> HttpResponse:
        """Records what a reader saw and did. Sending a report twice changes nothing.

        Without a reader, each read adds to its article's total, so it must be sent only once.
        """
        fields = fields_of(request, serializers.ReportsSerializer)
        reported = fields["events"] if may_record(request) else []
        if "reader" in fields:
            now = clock.now()  # before the check, so that an erasure just after it covers these too
            reader_id = visitors.reader_of(request, fields["reader"])
            outcome = reports.record(request, reader_id, reported, now)
        else:
            outcome = reports.count(request, reported)
        return json({"added": outcome.added, "unchanged": outcome.unchanged})


class WidgetSignInView(WidgetRoute):
    @operation({204: None}, request=serializers.SignInSerializer)
    def post(self, request: Request) -> HttpResponse:
        """Merges a pass's history into a token's reader, and ends the pass. It may be repeated."""
        fields = fields_of(request, serializers.SignInSerializer)
        token = reader_tokens.accepted(request, fields["token"])
        if "reader" in fields and may_record(request):
            visitors.sign_in(passes.reader_of(fields["reader"]), token.reader_id)
        return no_content()


class WidgetEraseView(WidgetRoute):
    @operation({204: None}, request=serializers.PassSerializer)
    def post(self, request: Request) -> HttpResponse:
        """Erases all about a reader who has withdrawn consent. It takes a pass, never a token."""
        readers.erase(passes.reader_of(fields_of(request, serializers.PassSerializer)["reader"]))
        return no_content()
