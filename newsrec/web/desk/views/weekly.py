"""The weekly mail: reading it, choosing who gets it, sending it now, and starting its holdback."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from newsrec.base import clock
from newsrec.base.config import config
from newsrec.experiments import holdback
from newsrec.mail.errors import MailError, NoReply
from newsrec.models import WeeklyMailing
from newsrec.reports.spans import Span
from newsrec.scheduling.controls import is_paused
from newsrec.web.desk.decorators import page, require, show
from newsrec.web.desk.forms.weekly import OtherAddressForm, OwnAddressForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of
from newsrec.web.state import site_cache_of, wait_for_refresh
from newsrec.weekly import recipients, sending
from newsrec.weekly.digest import Digest, digest_of, last_monday, last_week
from newsrec.weekly.jobs import WEEKLY_MAIL
from newsrec.weekly.recipients import Recipient

_LATEST = "latest"  # in the query, for the seven days up to now in place of last week


@page(get=Right.LOOK, post=Right.LOOK, by_edition=True)
def weekly(request: HttpRequest) -> HttpResponse:
    actor, posted = actor_of(request), request.POST
    managed = recipients.managed_by(actor)
    mine = next((each for each in managed if each.user == request.user), None)
    own = OwnAddressForm(posted if "own" in posted else None, initial=mine and mine._asdict())
    other = OtherAddressForm(posted if "other" in posted else None, prefix="other")
    other.offer_editions(request)
    if other.is_bound:
        require(request, Right.ADMINISTER)
    if own.is_valid() and isinstance(request.user, User):
        is_new = recipients.subscribe(actor, request.user, own.cleaned_data["email"])
    elif other.is_valid():
        is_new = recipients.add(actor, other.cleaned_data["email"], other.cleaned_data["editions"])
    else:
        return _page(request, managed, own=own, other=other, mine=mine)
    tell(request, is_new, f"Saved. {_what_follows()}", "That address is on the list already.")
    return _back(request)


@page(get=Right.LOOK, by_edition=True)
def download(request: HttpRequest) -> HttpResponse:
    """Gives the mail as a draft, which a mail program can send where the site has no server."""
    draft = _digest(request, actor_of(request).editions).mail_to("nobody@localhost").message()
    for name in ("From", "To", "Message-ID", "Auto-Submitted"):
        del draft[name]
    draft["X-Unsent"] = "1"
    headers = {"Content-Disposition": 'attachment; filename="weekly.eml"'}
    return HttpResponse(draft.as_bytes(), content_type="message/rfc822", headers=headers)


@page(post=Right.LOOK, by_edition=True)
def recipient(request: HttpRequest, number: int) -> HttpResponse:
    actor = actor_of(request)
    found = next((each for each in recipients.managed_by(actor) if each.number == number), None)
    if found is None:
        raise Http404
    if "remove" in request.POST:
        recipients.remove(actor, found)
        messages.success(request, f"{found.email} is off the list.")
    elif "send" in request.POST:
        _send_now(request, found)
    return _back(request)


@page(post=Right.ADMINISTER)
def start_holdback(request: HttpRequest) -> HttpResponse:
    if holdback.start(actor_of(request)):
        wait_for_refresh()
        messages.success(request, "The holdback is running. Stop it under Experiments.")
    else:
        messages.info(request, "There is a holdback already.")
    return _back(request)


def _page(request: HttpRequest, managed: list[Recipient], **context: object) -> HttpResponse:
    mailings = WeeklyMailing.objects.filter(week=last_monday(clock.now()))
    return show(
        request,
        "weekly",
        "Weekly mail",
        200,
        digest=_digest(request, actor_of(request).editions),
        is_latest=_LATEST in request.GET,
        recipients=[(each, mailings.filter(**each.key).first()) for each in managed],
        has_server=bool(config().mail_url),
        hour=sending.HOUR_SENT,
        zone=config().time_zone,
        has_holdback=holdback.unended() is not None,
        held_share=f"{holdback.SHARE:.0%}",
        **context,
    )


def _what_follows() -> str:
    if not config().mail_url:
        return "No mail goes out until a mail server is set."
    if is_paused(WEEKLY_MAIL.task_name):
        return f"No mail goes out while the job {WEEKLY_MAIL.name} is paused."
    return "An address that hasn’t had last week’s mail gets it as soon as that is due."


def _send_now(request: HttpRequest, to: Recipient) -> None:
    try:
        if not sending.send_now(to, _digest(request, to.editions)):
            messages.info(
                request, f"One for {to.email} left the desk under a minute ago, so no other did."
            )
        elif config().mail_url:
            messages.success(request, f"It was sent to {to.email}.")
        else:
            messages.warning(request, "No mail server is set, so it was only written to a file.")
    except NoReply as error:
        messages.warning(request, str(error))
    except MailError as error:
        messages.error(request, f"It wasn’t sent. {error}")


def _digest(request: HttpRequest, editions: frozenset[str]) -> Digest:
    now = clock.now()
    span = Span.asked(None, None, now) if _LATEST in request.GET else last_week(now)
    return digest_of(span, editions, site_cache_of(request).snapshot.catalogue, now)


def _back(request: HttpRequest) -> HttpResponse:
    return redirect(reverse("admin:weekly") + f"?{_LATEST}" * (_LATEST in request.GET))
