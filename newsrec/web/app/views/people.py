"""The pages about people: whom to follow, the reader's own lists, and each account."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from newsrec.models import SocialAccount
from newsrec.social import accounts, circles, follows, lists
from newsrec.social.changes import RelationChange
from newsrec.social.endorsements import KEPT
from newsrec.social.wording import why_suggested
from newsrec.web.app import people
from newsrec.web.app.back import redirect_back
from newsrec.web.app.decorators import page
from newsrec.web.app.forms import SocialForm
from newsrec.web.app.layout import render_page
from newsrec.web.app.listing import (
    Listing,
    address,
    any_turned_off,
    own_languages_first,
    page_number,
    paged,
    render_list,
)
from newsrec.web.app.people import Person
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.teasers import teaser
from newsrec.web.app.visit import AppVisit
from newsrec.web.forms.resubmissions import idempotent
from newsrec.who_to_follow import suggesting
from newsrec_core.arrays import numbers
from ranking import filters

SUGGESTED = 12
LISTED = 50
# Each list's title, and the action of its rows' button.
LISTS = {
    "follows": (gettext_lazy("You follow"), "unfollow"),
    "followers": (gettext_lazy("Followers"), ""),
    "mutes": (gettext_lazy("Muted"), "unmute"),
    "blocks": (gettext_lazy("Blocked"), "unblock"),
}
_ACTIONS = {f"{undo}{name}" for name in ("follow", "mute", "block") for undo in ("", "un")}


@page("GET")
def discover(visit: AppVisit) -> HttpResponse:
    question = visit.request.GET.get("q", "").replace("\0", "").strip()[: follows.NAME_LENGTH]
    found = _named(visit, question) if question else suggestions(visit, SUGGESTED)
    context = {"title": _("People"), "lists": LISTS, "question": question, "people": found}
    return render_page(visit, "people.html", context | {"longest": follows.NAME_LENGTH})


@page("GET")
def own_list(visit: AppVisit, name: str) -> HttpResponse:
    if name not in LISTS:
        raise Refusal(HTTPStatus.NOT_FOUND)
    start = ((number := page_number(visit)) - 1) * LISTED
    found = list(lists.of(accounts.find(visit.reader.id), name)[start : start + LISTED + 1])
    title, action = LISTS[name]
    context = {
        "title": title,
        "lists": LISTS,
        "listed": name,
        "action": action,
        "people": [Person.of(account) for account in found[:LISTED]],
        "more": address(visit, page=number + 1) if len(found) > LISTED else None,
    }
    return render_page(visit, "people.html", context)


@page("GET")
def person(visit: AppVisit, handle: str) -> HttpResponse:
    me, account = accounts.find(visit.reader.id), people.account_for(visit, handle)
    saved = account if account.pk else None
    relations = lists.relations(me, saved)
    if "block" in lists.relations(saved, me) and "block" not in relations:
        raise Refusal(HTTPStatus.NOT_FOUND)
    shown, followers = Person.of(account), lists.follower_count(account, is_own=account == me)
    listing, hides_some = _articles(visit, account)
    may_relate = visit.visitor.reader_id and account != me
    own = {"title": shown.name, "here": visit.request.get_full_path()}
    return render_list(
        visit,
        "person.html",
        listing,
        own | {"csrf_token": visit.csrf_token if may_relate else ""},
        is_indexed=False,
        person=shown,
        followers=followers,
        is_me=account == me,
        has=frozenset(relations),
        hides_some=hides_some,
    )


@idempotent
@page("POST")
def relate(visit: AppVisit) -> HttpResponse:
    """Changes a relation to an account. Only following and dismissing need profiling."""
    given = visit.request.POST
    action, other = given.get("do", ""), people.account_for(visit, given.get("handle", ""))
    reader_id = (visit if action in ("follow", "dismiss") else visit.for_removal()).profiled_id()
    other_id = f"{other.byline.facet}:{other.name}" if other.byline and not other.pk else other.id
    change = RelationChange(
        reader_id, other_id, action.removeprefix("un"), not action.startswith("un")
    )
    if action == "dismiss":
        suggesting.dismiss(reader_id, other_id)
    elif action not in _ACTIONS or change.fault:
        raise Refusal(HTTPStatus.BAD_REQUEST)
    else:
        _change(change)
    if action == "follow":
        messages.info(visit.request, _("You now follow %s.") % Person.of(other).name)
    return redirect_back(given, "people")


@page("POST")
def set_up(visit: AppVisit) -> HttpResponse:
    stored = accounts.find(visit.reader.id) or SocialAccount()
    form = SocialForm(visit.request.POST, initial=vars(stored))
    if not (form.is_valid() and (reader_id := visit.visitor.reader_id)):
        raise Refusal(HTTPStatus.BAD_REQUEST)
    follows.set_up(reader_id, **form.cleaned_data)
    messages.info(visit.request, _("Your details are saved."))
    return redirect(reverse("you", fragment="followers"))


def suggestions(visit: AppVisit, count: int) -> list[Person]:
    if not visit.visitor.profiled_id:
        return []
    found = suggesting.for_reader(visit.reader, count, visit.site_cache, peek=visit.visitor.is_new)
    if visit.visitor.is_new:
        visit.deferred.suggestions = len(found)
    return [Person.of(each.account, why_suggested(*each[1:])) for each in found]


def _named(visit: AppVisit, question: str) -> list[Person]:
    """Returns the accounts whose name has these words. A reader without a name can't be found."""
    found = SocialAccount.objects.filter(name__icontains=question).order_by("-followers", "pk")
    if me := accounts.find(visit.reader.id):
        found = lists.unblocked(found, me).exclude(pk=me.pk)
    return [Person.of(account) for account in found[:LISTED]]


def _articles(visit: AppVisit, account: SocialAccount) -> tuple[Listing, bool]:
    """Returns a byline's articles or a followed reader's likes, and whether all are turned off."""
    if account.byline:
        articles, reason = people.articles_by(visit, [account.id]), _("New from %s")
    else:
        likes = circles.likes_for(visit.reader.id, visit.now - KEPT, friend=account.number)
        articles = visit.catalogue.known(numbers(like.article for like in likes))
        reason = _("Liked or shared by %s")
    context = visit.context("section")
    kept = own_languages_first(context, filters.keep(context, articles, filters.BARRED))
    name = Person.of(account).name
    listing = paged(visit, kept.tolist(), lambda number: teaser(visit, number, reason % name))
    return listing, not len(kept) and any_turned_off(context, articles)


def _change(change: RelationChange) -> None:
    try:
        follows.change(change)
    except follows.TooMany as error:
        advice = _("That list is full: it may have up to %d accounts.") % error.most
        raise Refusal(HTTPStatus.FORBIDDEN, advice) from None
