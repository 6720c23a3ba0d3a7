"""Where a reader asks for e-mail highlights, or stops them."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from newsrec.actions import highlights as actions
from newsrec.actions import readers
from newsrec.config import config
from newsrec.highlights.timing import zone_of
from newsrec.models import Subscription
from newsrec.web import throttles
from newsrec.web.forms import HighlightsForm
from newsrec.web.gate import page
from newsrec.web.layout import render_page
from newsrec.web.refusals import Refusal
from newsrec.web.visit import Visit


@page("GET", "POST")
def highlights(visit: Visit) -> HttpResponse:
    reader_id, given = visit.profiled_id(), visit.request.POST
    if "stop" in given:
        actions.unsubscribe(reader_id)
        return redirect("highlights")
    subscription = Subscription.objects.filter(reader_id=reader_id).first()
    known = subscription or visit.visitor.account
    initial = {
        "email": known and known.email,
        "hour": subscription.hour if subscription else config().offline.mail_hour,
        "timezone": zone_of(reader_id).key,
    }
    form = HighlightsForm(given or None, initial=initial)
    if form.is_valid():
        _subscribe(visit, reader_id, **form.cleaned_data)
        return redirect("highlights")
    context = {"title": _("Highlights by e-mail"), "form": form, "subscription": subscription}
    return render_page(visit, "highlights.html", context, status=400 if form.errors else 200)


def _subscribe(visit: Visit, reader_id: str, email: str, hour: int, timezone: str) -> None:
    throttles.SUBSCRIPTIONS_FROM_A_CLIENT.admit(throttles.client_of(visit.request))
    readers.set_profiles([{"id": reader_id, "timezone": timezone}])
    try:
        actions.subscribe(reader_id, email, hour, get_language() or settings.LANGUAGE_CODE)
    except actions.TooManyConfirmations:
        raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, _("Try again tomorrow.")) from None
    except OSError:
        raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE) from None
