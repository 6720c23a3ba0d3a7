"""The view that records readers' events."""

from typing import Any

from django.http import HttpResponse
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request

from newsrec.pages.events import BadEvents, record
from newsrec.web.api.base import Route, body_of, json, operation
from newsrec.web.api.column_serializers import EventFields, valid_rows
from newsrec.web.api.problems import TooLarge
from newsrec.web.api.serializers import RECORDED

MOST = 1000


class EventsView(Route):
    @operation({200: RECORDED}, request=EventFields(many=True))
    def post(self, request: Request) -> HttpResponse:
        """Records up to 1,000 events: all of them or, if one is bad, none.

        To retry safely, give each an `id` or a `time`. An `id` that names another event is bad.
        """
        events = body_of(request)
        if not isinstance(events, list):
            raise ParseError("The body must be a list of events.")
        if len(events) > MOST:
            raise TooLarge(f"The list has {len(events):,} events; the limit is {MOST:,}.")
        try:
            outcome = record(valid_rows(EventFields, events))
        except BadEvents as error:
            faults: Any = {each.place: {each.field: [each.reason]} for each in error.faults}
            raise ValidationError(faults) from None
        return json({"added": outcome.added, "unchanged": outcome.unchanged})
