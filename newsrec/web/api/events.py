"""The view that records readers' events."""

from typing import Any

from django.http import HttpResponse
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request

from newsrec.pages.events import BadEvents, record
from newsrec.web.api.base import body_of, json, operation
from newsrec.web.api.column_serializers import EventFields, valid_rows
from newsrec.web.api.own_events import record_own
from newsrec.web.api.problems import TooLarge
from newsrec.web.api.reader_route import ReaderRoute
from newsrec.web.api.reader_tokens import ReaderToken, token_of
from newsrec.web.api.serializers import RECORDED

MOST = 1000
MOST_BY_TOKEN = 200  # the impressions of the largest layout


class EventsView(ReaderRoute):
    def check_reader(self, request: Request, token: ReaderToken) -> None:
        """Leaves the check to `post`, as each event names its reader."""

    @operation({200: RECORDED}, request=EventFields(many=True))
    def post(self, request: Request) -> HttpResponse:
        """Records up to 1,000 events: all of them or, if one is bad, none.

        To retry safely, give each an `id` or a `time`. An `id` that names another event is bad.
        With a reader's token, up to 200 of their own count as of now, under the crowd weight.
        """
        events, token = body_of(request), token_of(request)
        if not isinstance(events, list):
            raise ParseError("The body must be a list of events.")
        if len(events) > (most := MOST_BY_TOKEN if token else MOST):
            raise TooLarge(f"The list has {len(events):,} events; the limit is {most:,}.")
        rows = valid_rows(EventFields, events)
        try:
            outcome = record_own(request, token, rows) if token else record(rows)
        except BadEvents as error:
            faults: Any = {each.place: {each.field: [each.reason]} for each in error.faults}
            raise ValidationError(faults) from None
        return json({"added": outcome.added, "unchanged": outcome.unchanged})
