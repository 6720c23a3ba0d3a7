"""The section pages, which list each category's articles, newest first."""

from http import HTTPStatus

from django.http import HttpResponse
from django.utils.translation import gettext as _

from newsrec.web.app import labels
from newsrec.web.app.choice_controls import ChoiceControl
from newsrec.web.app.decorators import page
from newsrec.web.app.layout import render_page
from newsrec.web.app.listing import any_turned_off, own_languages_first, picked, render_list
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.visit import AppVisit
from newsrec_core.slate import Reason
from ranking import filters, steering

LISTED = 200
LATEST = Reason("section", "Latest in {category}")


@page("GET", public=True)
def sections(visit: AppVisit) -> HttpResponse:
    found = labels.sections(visit.catalogue, visit.now, LISTED)
    return render_page(visit, "sections.html", {"title": _("Sections"), "sections": found})


@page("GET", public=True, cached_for_back=True)
def section(visit: AppVisit, value: str) -> HttpResponse:
    found = labels.named(visit.catalogue, "category", visit.now, [value.casefold()])
    if not found:
        raise Refusal(HTTPStatus.NOT_FOUND)
    [label], context = found, visit.context("section")
    latest = context.catalogue.by_label("category", label.value).as_of(visit.now)
    kept = own_languages_first(context, filters.keep(context, latest, filters.BARRED))
    picks = steering.arranged(context, kept, LATEST)
    listing = picked(visit, "section", picks)
    control = ChoiceControl.of(visit, "category", label) if context.query.reader.id else None
    hides_some = not listing.teasers and any_turned_off(context, latest)
    more = {"section": label, "control": control, "hides_some": hides_some}
    own = {"title": label.name, "csrf_token": visit.csrf_token if control else ""}
    return render_list(visit, "section.html", listing, own, is_indexed=True, **more)
