"""The view that records readers' events."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request

from newsrec.crowd.weights import Event
from newsrec.pages.events import BadEvents, record
from newsrec.web.api.access import editions_of, is_servers, may_show
from newsrec.web.api.base import body_of, json, operation, ready_site
from newsrec.web.api.column_serializers import EventFields, valid_rows
from newsrec.web.api.own_events import check_own, record_own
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
        Only a `register` or a `subscribe` may have no `article_id`.
        One on an article outside the key's editions is `ignored`.
        With a reader's token, up to 200 of their own count as of now, under the crowd weight.
        """
        events, token = body_of(request), token_of(request)
        if not isinstance(events, list):
            raise ParseError("The body must be a list of events.")
        if len(events) > (most := MOST_BY_TOKEN if token else MOST):
            raise TooLarge(f"The list has {len(events):,} events; the limit is {most:,}.")
        rows = valid_rows(EventFields, events)
        if token:
            check_own(token, rows)
        places = _admitted(request, rows)
        admitted = [rows[place] for place in places]
        try:
            outcome = record_own(request, admitted) if token else record(admitted)
        except BadEvents as error:
            faults: Any = {places[f.place]: {f.field: [f.reason]} for f in error.faults}
            raise ValidationError(faults) from None
        counts = {"added": outcome.added, "unchanged": outcome.unchanged}
        ignored = len(rows) - len(places)
        return json(counts | {"ignored": ignored} if ignored else counts)


def _admitted(request: Request, rows: Sequence[Event]) -> Sequence[int]:
    """Returns the places of the events to store. Only a server may name an unknown article."""
    is_trusted = is_servers(request)
    if is_trusted and not editions_of(request):
        return range(len(rows))
    catalogue = ready_site(request).snapshot.catalogue

    def is_admitted(article_id: str | None) -> bool:
        article = catalogue.articles.get(catalogue.number_of.get(article_id or "", 0))
        return may_show(request, article) if article else is_trusted or article_id is None

    return [place for place, row in enumerate(rows) if is_admitted(row["article_id"])]
