"""Headline tests: the list, an article's tests, and starting and ending one."""

from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.articles import editions
from newsrec.base import clock
from newsrec.headlines import lifecycle
from newsrec.headlines.findings import Finding, findings_of
from newsrec.models import HeadlineTest
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import is_own
from newsrec.web.desk.forms.headlines import HeadlinesForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.desk.rows import document_or_404, numbers_in
from newsrec.web.state import wait_for_refresh

PAGE_SIZE = 20
MOST_LISTED = 500


@page(get=Right.LOOK, by_edition=True)
def listing(request: HttpRequest) -> HttpResponse:
    tests = HeadlineTest.objects.order_by(F("ended_at").desc(nulls_first=True), "-pk")
    findings = findings_of(tests[:MOST_LISTED], bound_to(request))
    part = Paginator(findings, PAGE_SIZE).get_page(request.GET.get("page"))
    return show(request, "headline_tests", "Headline tests", part=part)


@page(get=Right.LOOK, by_edition=True)
def of_article(request: HttpRequest, number: int) -> HttpResponse:
    document = document_or_404(request, number)
    findings = [Finding(test, document) for test in lifecycle.tests_of(document)[:PAGE_SIZE]]
    own = is_own(request, document)
    return show(
        request, "headlines", "Headline tests", document=document, findings=findings, own=own
    )


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def start(request: HttpRequest, number: int) -> HttpResponse:
    document, actor = document_or_404(request, number), actor_of(request)
    editions.require_own(actor.editions, document)
    form = HeadlinesForm(request.POST or None, document, lifecycle.latest(document))
    if form.is_valid():
        try:
            _, is_new = lifecycle.start(actor, document, form.cleaned_data["variants"], again=True)
        except lifecycle.NotNow as error:
            form.add_error(None, str(error))
        else:
            wait_for_refresh()
            waits = document["published_at"] > clock.now()
            said = "It runs once the article is published." if waits else "It is running."
            tell(request, is_new, said, "It was running already.")
            return redirect("admin:headlines", document["number"])
    return show(request, "headline_form", "Test headlines", form=form, document=document)


@page(post=Right.EDIT, by_edition=True)
def end(request: HttpRequest, number: int) -> HttpResponse:
    """Acts on the test that the page showed, and so never on one that was started since."""
    document, actor = document_or_404(request, number), actor_of(request)
    named = numbers_in(request.POST.getlist("test"))
    if (test := lifecycle.tests_of(document).filter(pk__in=named).first()) is None:
        raise Http404
    if "winner" in request.POST:
        lifecycle.pick(actor, test, document, request.POST["winner"])
    elif "remove" not in request.POST:
        lifecycle.stop(actor, test, document)
    elif Finding(test, document).is_on_cards:
        lifecycle.remove(actor, document)
    wait_for_refresh()
    return redirect("admin:headlines", document["number"])
