"""The views that start, read and end an article's headline test."""

from typing import Any

from django.http import HttpResponse
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.headlines import lifecycle
from newsrec.headlines.findings import Finding
from newsrec.models import HeadlineTest
from newsrec.storage.mongo import Document
from newsrec.web.api.access import actor_of
from newsrec.web.api.articles import document_or_404
from newsrec.web.api.base import Route, json, no_content, operation
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.headline_serializers import HEADLINE_TEST, HeadlineTestFields, WinnerFields
from newsrec.web.api.problems import Conflict

_NO_TEST = "This article has no headline test."


class HeadlinesView(Route):
    @operation({200: HEADLINE_TEST})
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns an article's running or latest headline test, with what it has found."""
        document = document_or_404(id, request)
        return json(_described(Finding(_test_or_404(document), document)))

    @operation({200: HEADLINE_TEST, 201: HEADLINE_TEST}, request=HeadlineTestFields)
    def put(self, request: Request, id: str) -> HttpResponse:
        """Starts a headline test in place of any earlier one. The same variants change nothing."""
        document = document_or_404(id, request)
        variants = fields_of(request, HeadlineTestFields)["variants"]
        try:
            test, is_new = lifecycle.start(actor_of(request), document, variants)
        except lifecycle.NotNow as error:
            raise Conflict(str(error)) from None
        return json(_described(Finding(test, document)), status=201 if is_new else 200)

    @operation({204: None})
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Removes a running or ended test, so that cards have the article's own headline again."""
        if not lifecycle.remove(actor_of(request), document_or_404(id, request)):
            raise NotFound(_NO_TEST)
        return no_content()


class WinnerView(Route):
    @operation({200: HEADLINE_TEST}, request=WinnerFields)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Ends a running test with the variant of this name as its winner."""
        document = document_or_404(id, request)
        test, name = _test_or_404(document), fields_of(request, WinnerFields)["name"]
        try:
            lifecycle.pick(actor_of(request), test, document, name)
        except lifecycle.NotNow as error:
            raise Conflict(str(error)) from None
        except UserError as error:
            raise ValidationError({"name": [f"is refused. {error}"]}) from None
        return json(_described(Finding(test, document_or_404(id, request))))


def _test_or_404(document: Document) -> HeadlineTest:
    if (test := lifecycle.latest(document)) is None:
        raise NotFound(_NO_TEST)
    return test


def _described(finding: Finding) -> dict[str, Any]:
    test, leader = finding.test, finding.leader
    return {
        "article_id": finding.article["_id"],
        "state": "running" if test.ended_at is None else "ended",
        "started_at": format_time(test.started_at),
        "ends_by": finding.ends_by and format_time(finding.ends_by),
        "ended_at": test.ended_at and format_time(test.ended_at),
        "ending": test.ending or None,
        "baseline": test.names[test.baseline],
        "leader": None if leader is None else test.names[leader],
        "winner": None if test.winner is None else test.names[test.winner],
        "gain": finding.gain,
        "chance_best": None if leader is None else finding.figures[leader]["chance_best"],
        "summary": finding.sentence,
        "variants": finding.variants,
    }
