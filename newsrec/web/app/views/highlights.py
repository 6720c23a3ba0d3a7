"""The page where a reader asks for e-mail highlights, or stops them."""

from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from newsrec.accounts import profiles
from newsrec.base.config import config
from newsrec.mail.errors import MailError
from newsrec.models import Subscription
from newsrec.notifications.highlights import subscriptions
from newsrec.notifications.highlights.timing import zone_of
from newsrec.pages import audience
from newsrec.web.app import mail_faults, throttles
from newsrec.web.app.decorators import page
from newsrec.web.app.forms import HighlightsForm
from newsrec.web.app.layout import render_page
from newsrec.web.app.visit import AppVisit


@page("GET", "POST")
def highlights(visit: AppVisit) -> HttpResponse:
    """Shows a reader's subscription. Asking for one needs profiling, but ending it doesn't."""
    reader_id, given = visit.visitor.reader_id or "", visit.request.POST
    if "stop" in given:
        subscriptions.unsubscribe(reader_id)
        return redirect("highlights")
    subscription = Subscription.objects.filter(reader_id=reader_id).first()
    account = visit.visitor.account
    initial = {
        "email": subscription.asked_email if subscription else account and account.email,
        "hour": subscription.hour if subscription else config().offline.mail_hour,
        "timezone": zone_of(reader_id).key,
    }
    form = HighlightsForm(given or None, initial=initial)
    refused = HTTPStatus.BAD_REQUEST
    if form.is_valid():
        try:
            _subscribe(visit, **form.cleaned_data)
            return redirect("highlights")
        except MailError as error:
            refused = mail_faults.add_to(form, error)
        except subscriptions.TooManyConfirmations:
            form.add_error("email", _("We can’t send this address more links today."))
            refused = HTTPStatus.TOO_MANY_REQUESTS
    context = {
        "title": _("Highlights by e-mail"),
        "form": form,
        "subscription": subscription,
        "paused": subscription and not audience.admitted([reader_id]),
    }
    return render_page(visit, "highlights.html", context, status=refused if form.errors else 200)


def _subscribe(visit: AppVisit, email: str, hour: int, timezone: str) -> None:
    reader_id = visit.profiled_id()
    throttles.SUBSCRIPTIONS_FROM_A_CLIENT.admit(throttles.client_of(visit.request))
    profiles.set_profiles([{"id": reader_id, "timezone": timezone}])
    subscriptions.subscribe(reader_id, email, hour, visit.asked_in)
