"""Signing up, in and out, and resetting a password."""

from http import HTTPStatus

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse, QueryDict
from django.middleware.csrf import rotate_token
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from newsrec.accounts import profiles, reader_accounts
from newsrec.base.config import config
from newsrec.mail.errors import MailError
from newsrec.models import Account
from newsrec.pages import choices
from newsrec.web.app import known_browsers, labels, mail_faults, reports, throttles
from newsrec.web.app.decorators import page
from newsrec.web.app.forms import EmailForm, NewPasswordForm, ReaderSignInForm, SignUpForm
from newsrec.web.app.layout import render_page
from newsrec.web.app.mail import check_address, send_reset_link
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.throttles import client_of
from newsrec.web.app.views.notifications import stop_pushing
from newsrec.web.app.visit import AppVisit, skip_on_outage
from newsrec.web.app.visitor import new_reader_id

INTERESTS = 24


@page("GET", "POST")
def sign_up(visit: AppVisit) -> HttpResponse:
    if not config().sign_up:
        raise Refusal(HTTPStatus.NOT_FOUND)
    if visit.visitor.account:
        return redirect("you")
    sections = labels.sections(visit.catalogue, visit.now, INTERESTS, visit.languages)
    form = SignUpForm(_posted(visit), sections)
    if form.is_valid():
        throttles.SIGN_UPS_FROM_A_CLIENT.admit(client_of(visit.request))
        try:
            return _signed_in(visit, _new_account(visit, form), _("Your account is ready."))
        except reader_accounts.AddressTaken:
            form.add_error("email", _("This address has an account already."))
    return _form_page(visit, "sign_up.html", _("Create an account"), form)


@page("GET", "POST")
def sign_in(visit: AppVisit) -> HttpResponse:
    form = ReaderSignInForm(_posted(visit))
    if form.is_valid():
        email, password = form.cleaned_data["email"], form.cleaned_data["password"]
        account = Account.objects.filter(email=email).first()
        attempt = throttles.SignInAttempt(visit.request, email, account)
        attempt.admit()
        if account := reader_accounts.authenticate(email, password):
            attempt.succeeded()
            return _signed_in(visit, account, _("You are signed in."))
        form.add_error(None, _("That address and password don’t match."))
    return _form_page(visit, "sign_in.html", _("Sign in"), form)


@page("POST")
def sign_out(visit: AppVisit) -> HttpResponse:
    response = redirect("front")
    if visit.visitor.account:
        stop_pushing(visit)
        reader_accounts.sign_out(visit.visitor.account, visit.visitor.session)
        visit.visitor.forgotten().remember(response)
    messages.info(visit.request, _("You are signed out."))  # a second tap may find it done
    return response


@page("GET", "POST")
def reset(visit: AppVisit) -> HttpResponse:
    form, title = EmailForm(_posted(visit)), _("Reset your password")
    if not form.is_valid():
        return _form_page(visit, "reset.html", title, form)
    email = form.cleaned_data["email"]
    account = Account.objects.filter(email=email).first()
    attempt = throttles.ResetAttempt(visit.request, email, account)
    attempt.admit()
    try:
        check_address(email)
    except MailError as error:
        return _form_page(visit, "reset.html", title, form, mail_faults.add_to(form, error))
    if attempt.count_link() and account:
        send_reset_link(account)
    # The same in every case, so that it tells nobody who has an account or has signed in.
    told = _("If that address has an account, a link is on its way or was sent in the past hour.")
    messages.info(visit.request, told)
    return redirect("sign-in")


@page("GET", "POST")
def new_password(visit: AppVisit, number: int, token: str) -> HttpResponse:
    account = Account.objects.filter(pk=number).first()
    if not (account and reader_accounts.reset_tokens.check_token(account, token)):
        raise Refusal(HTTPStatus.FORBIDDEN, _("This link is used or too old. Ask for another."))
    form = NewPasswordForm(_posted(visit))
    if not form.is_valid():
        return _form_page(visit, "new_password.html", _("Choose a new password"), form)
    reader_accounts.set_password(account, form.cleaned_data["password"])
    return _signed_in(visit, account, _("Your password is changed."))


def _new_account(visit: AppVisit, form: SignUpForm) -> Account:
    """Creates an account under a new reader id, so that no copy of the old cookie can open it."""
    given, reader_id = form.cleaned_data, new_reader_id()
    profiling = visit.visitor.chosen_profiling
    account = reader_accounts.create(given["email"], given["password"], reader_id, profiling)
    profiles.set_profiles([{"id": reader_id, **form.profile()}])
    choices.choose(reader_id, {("category", value): "up" for value in given["interests"]})
    if visit.visitor.profiling:
        with skip_on_outage():
            reports.registered(visit, reader_id)
    return account


def _signed_in(visit: AppVisit, account: Account, greeting: str) -> HttpResponse:
    visitor = visit.visitor
    if visitor.account:
        if visitor.account != account:
            stop_pushing(visit)
        reader_accounts.sign_out(visitor.account, visitor.session)
    session = reader_accounts.sign_in(account, None if visitor.account else visitor.reader_id)
    rotate_token(visit.request)
    messages.info(visit.request, greeting)
    response = redirect("front")
    visitor.signed_in(account, session).remember(response)
    known_browsers.remember(visit.request, response, account)
    return response


def _posted(visit: AppVisit) -> QueryDict | None:
    return visit.request.POST if visit.request.method == "POST" else None


def _form_page(
    visit: AppVisit, template: str, title: str, form: Form, refused: int = 400
) -> HttpResponse:
    context = {"title": title, "form": form}
    return render_page(visit, template, context, refused if form.errors else 200)
