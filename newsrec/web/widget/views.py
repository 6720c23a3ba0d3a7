"""The widget's views: issuing a pass, recording events and erasing a reader."""

from django.http import HttpResponse
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from newsrec.accounts import readers
from newsrec.web.api.base import json, no_content, operation, ready_site
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.serializers import RECORDED
from newsrec.web.user_agents import device_of
from newsrec.web.widget import reports, serializers, tokens
from newsrec.web.widget.access import WidgetRoute, key_of, may_record


class WidgetPassView(WidgetRoute):
    @operation({200: serializers.PassSerializer}, request=None)
    def post(self, request: Request) -> HttpResponse:
        """Issues a pass for a visitor who has consented. Nothing is stored until it is used."""
        if not may_record(request):
            raise PermissionDenied("Global Privacy Control is on, or this is a crawler.")
        return json({"reader": tokens.new_pass()})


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
            key_of(request), reader_id, reported, device_of(request), address, catalogue
        )
        return json({"added": outcome.added, "unchanged": outcome.unchanged})


class WidgetEraseView(WidgetRoute):
    @operation({204: None}, request=serializers.PassSerializer)
    def post(self, request: Request) -> HttpResponse:
        """Erases all about a reader who has withdrawn consent."""
        readers.erase(tokens.reader_of(fields_of(request, serializers.PassSerializer)["reader"]))
        return no_content()
