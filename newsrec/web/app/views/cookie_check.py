"""The picture on a new reader's first page, which brings their cookie back without a script."""

from http import HTTPStatus

from django.http import HttpResponse

from newsrec.web.app.decorators import page
from newsrec.web.app.visit import AppVisit


@page("GET")
def cookie_check(visit: AppVisit) -> HttpResponse:
    """Answers with no content, since `page` records the first request before any view runs."""
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
