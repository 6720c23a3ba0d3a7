"""The search page. Search terms aren't stored."""

from http import HTTPStatus

from django.http import HttpResponse
from django.utils.translation import gettext as _

from newsrec.articles.search import index
from newsrec.articles.search.postings import TooSlow
from newsrec.social import circles
from newsrec.web.app.decorators import page
from newsrec.web.app.listing import own_languages_first, picked, render_list
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.visit import AppVisit
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.catalogue import codes_of
from newsrec_core.reader import Reader
from newsrec_core.slate import Reason
from ranking import filters, steering

MATCH = Reason("search", "Matches your search")
QUESTION_LENGTH = 200


@page("GET", public=True, cached_for_back=True)
def search(visit: AppVisit) -> HttpResponse:
    question, articles = visit.request.GET.get("q", "").strip(), visit.catalogue.articles
    if len(question) > QUESTION_LENGTH:
        advice = _("A search may have up to %d characters.") % QUESTION_LENGTH
        raise Refusal(HTTPStatus.BAD_REQUEST, advice)
    try:
        matches = index.find(question)
    except TooSlow:
        advice = _("That search took too long. Try a rarer word.")
        raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, advice) from None
    known, context = [number for number in matches if number in articles], visit.context("search")
    found = numbers(sorted(known, key=lambda n: (matches[n], -articles[n].published_at)))
    found = filters.keep(
        context, found, (filters.unavailable, filters.ruled_out, filters.sponsored)
    )
    found = found[~visit.catalogue.has_byline(found, _hidden_bylines(context.query.reader))]
    picks = steering.arranged(context, own_languages_first(context, found), MATCH)
    return render_list(
        visit,
        "search.html",
        picked(visit, "search", picks),
        {"title": _("Search"), "question": question},
        is_indexed=False,
        longest=QUESTION_LENGTH,
        count=len(found),
        capped=len(matches) == index.MOST_FOUND,
    )


def _hidden_bylines(reader: Reader) -> Numbers:
    """Returns the muted and blocked bylines. A search still finds those merely turned off."""
    any_off = any(choice.level == "off" for choice in reader.profile.choices)
    hidden = circles.bylines_hidden([reader.id]) if any_off else ()
    return numbers(sorted(codes_of(f"{choice.facet}:{choice.value}" for _, choice in hidden)))
