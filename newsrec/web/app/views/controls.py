"""The reader's settings: portrait, choices, profiling, language, and downloading or erasing."""

from dataclasses import replace
from http import HTTPStatus
from typing import Any, cast, get_args

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from newsrec.accounts import profiles, reader_accounts, readers
from newsrec.models import SocialAccount, Subscription
from newsrec.pages import audience, choices
from newsrec.pages.portraits import reader_interests
from newsrec.social import accounts
from newsrec.web.app import labels
from newsrec.web.app.back import redirect_back
from newsrec.web.app.choice_controls import LEVELS, ChoiceControl
from newsrec.web.app.decorators import page
from newsrec.web.app.download import everything
from newsrec.web.app.forms import DetailsForm, LanguagesForm, SocialForm
from newsrec.web.app.labels import Facet, Label
from newsrec.web.app.layout import render_page
from newsrec.web.app.people import Person
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.visit import AppVisit
from newsrec.web.cookies import set_cookie
from newsrec.web.forms.resubmissions import idempotent

OFFERED = 24  # how many of the site's categories get a control, and of its publishers


@page("GET", "POST")
def you(visit: AppVisit) -> HttpResponse:
    profile = visit.reader.profile
    stored = {"age": profile.age, "gender": profile.gender}
    form = DetailsForm(visit.request.POST or None, initial=stored)
    if form.is_valid():
        removes_all = set(form.profile().values()) == {None}
        reader_id = (visit.for_removal() if removes_all else visit).profiled_id()
        profiles.set_profiles([{"id": reader_id, **form.profile()}])
        messages.info(visit.request, _("Your details are saved."))
        return redirect("you")
    portrait = reader_interests(visit.history.acts, visit.catalogue, visit.now)
    lasting, me = portrait["long_term"], accounts.find(visit.reader.id)
    context = {
        "title": _("Settings"),
        "form": form,
        "reading": _languages_form(visit),
        "social": SocialForm(initial=vars(me or SocialAccount())),
        "me": me and Person.of(me),
        "has_details": profile.age is not None or bool(profile.gender),
        "subscription": Subscription.objects.filter(reader_id=visit.reader.id).first(),
        "is_opted_out": bool(audience.unprofiled([visit.reader.id])),
        "portrait": lasting,
        "lately": portrait["recent"]["categories"][:3],
        "categories": _controls(visit, "category", lasting["categories"]),
        "publishers": _controls(visit, "publisher", lasting["publishers"]),
    }
    return render_page(visit, "you.html", context, status=400 if form.errors else 200)


@idempotent
@page("POST")
def choose(visit: AppVisit) -> HttpResponse:
    given = visit.request.POST
    level, facet, value = [*given.get("choice", "").split(":", 2), "", ""][:3]
    reader_id = (visit.for_removal() if level == "normal" else visit).profiled_id()
    if level not in LEVELS or facet not in get_args(Facet):
        raise Refusal(HTTPStatus.BAD_REQUEST)
    control = ChoiceControl(cast(Facet, facet), Label(value, value), level)
    chosen_before = ChoiceControl.of(visit, control.facet, control.label).level != "normal"
    if not (chosen_before or labels.named(visit.catalogue, control.facet, visit.now, [value])):
        raise Refusal(HTTPStatus.BAD_REQUEST)
    try:
        choices.choose(reader_id, {(facet, value): None if level == "normal" else level})
    except choices.TooManyChoices:
        advice = _("You can make up to %d choices. Set one to Normal first.") % choices.MOST
        raise Refusal(HTTPStatus.FORBIDDEN, advice) from None
    if "from_section" in given and facet == "category":
        return redirect("section", value)
    return redirect(reverse("you", fragment=control.anchor))


@page("POST")
def languages(visit: AppVisit) -> HttpResponse:
    """Saves the languages of articles that the reader chose. Clearing them needs no profiling."""
    form = _languages_form(visit, visit.request.POST)
    if not form.is_valid():
        raise Refusal(HTTPStatus.BAD_REQUEST)
    chosen = form.cleaned_data["languages"]
    reader_id = (visit if chosen else visit.for_removal()).profiled_id()
    profiles.set_profiles([{"id": reader_id, "languages": chosen or None}])
    messages.info(visit.request, _("Your details are saved."))
    return redirect("you")


@page("POST")
def profiling(visit: AppVisit) -> HttpResponse:
    given, visitor = visit.request.POST.get("profiling"), visit.visitor
    if given not in ("on", "off"):
        raise Refusal(HTTPStatus.BAD_REQUEST)
    if visitor.account:
        reader_accounts.set_profiling(visitor.account, given == "on")
    if visitor.reader_id:
        profiles.set_profiling(visitor.reader_id, given == "on")
    response = redirect("you")
    replace(visitor, browser_profiling=given == "on").remember(response)
    return response


@page("GET")
def language(visit: AppVisit, code: str) -> HttpResponse:
    """Sets the language by a link, as a form's CSRF token would give every visitor a cookie."""
    if code not in dict(settings.LANGUAGES):
        raise Refusal(HTTPStatus.NOT_FOUND)
    response = redirect_back(visit.request.GET, "front")
    set_cookie(response, settings.LANGUAGE_COOKIE_NAME, code)
    return response


@page("GET")
def download(visit: AppVisit) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="my-data.json"'}
    legible = {"indent": 2, "ensure_ascii": False}
    return JsonResponse(everything(visit), headers=headers, json_dumps_params=legible)


@page("GET", "POST")
def erase(visit: AppVisit) -> HttpResponse:
    if visit.request.method == "GET":
        return render_page(visit, "erase.html", {"title": _("Erase your data")})
    if reader_id := visit.visitor.reader_id:
        readers.erase(reader_id)
    messages.info(visit.request, _("Everything that we held about you is erased."))
    response = redirect("you")
    visit.visitor.forgotten().remember(response)
    return response


def _languages_form(visit: AppVisit, given: QueryDict | None = None) -> LanguagesForm:
    return LanguagesForm(given, visit.site_languages, visit.reader.profile.languages)


def _controls(
    visit: AppVisit, facet: Facet, interests: list[dict[str, Any]]
) -> list[ChoiceControl]:
    """Returns controls for the site's largest labels, those in the portrait, and any that are set.

    With profiling off, it returns only those that are set.
    """
    catalogue = visit.catalogue
    chosen = [choice.value for choice in visit.reader.profile.choices if choice.facet == facet]
    own = [*chosen, *(interest["value"].casefold() for interest in interests)]
    names = {value: value for value in chosen}
    names.update(labels.named(catalogue, facet, visit.now, own))
    names.update(labels.largest(catalogue, facet, visit.now, OFFERED))
    controls = [ChoiceControl.of(visit, facet, Label(*pair)) for pair in sorted(names.items())]
    return [control for control in controls if visit.visitor.profiling or control.level != "normal"]
