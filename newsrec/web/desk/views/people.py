"""The people at the desk. A password is shown once, in the answer to the request that made it."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from newsrec.accounts import people
from newsrec.accounts.people import Access
from newsrec.articles.editions import rows_within
from newsrec.base.errors import UserError
from newsrec.models import Member
from newsrec.web.desk.decorators import page, show, show_secrets
from newsrec.web.desk.forms.people import AccessForm, NewPersonForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of, bound_to


@page(get=Right.ADMINISTER, post=Right.ADMINISTER, by_edition=True)
def listing(request: HttpRequest) -> HttpResponse:
    form = NewPersonForm(request.POST or None)
    form.offer_editions(request)
    if form.is_valid():
        username = form.cleaned_data.pop("username")
        try:
            password = people.add(actor_of(request), username, Access(**form.cleaned_data))
            return _password_page(request, username, password)
        except UserError as error:
            form.add_error("username", str(error))
    everyone = [
        (user, Access.of(user)) for user in _users(request).order_by("-is_active", "username")
    ]
    return show(request, "people", "People", people=everyone, form=form)


@page(get=Right.ADMINISTER, post=Right.ADMINISTER, by_edition=True)
def person(request: HttpRequest, number: int) -> HttpResponse:
    user = get_object_or_404(_users(request), pk=number)
    access = Access.of(user)
    form = AccessForm(request.POST or None, initial=vars(access) if access else None)
    form.offer_editions(request)
    if form.is_valid():
        changed = people.change(actor_of(request), user, Access(**form.cleaned_data))
        tell(request, changed, "Saved. It counts from their next page.")
        return redirect("admin:people")
    return show(request, "person", user.username, form=form, person=user, back="admin:people")


@page(post=Right.ADMINISTER, by_edition=True)
def reset_password(request: HttpRequest, number: int) -> HttpResponse:
    user = get_object_or_404(_users(request), pk=number)
    return _password_page(request, user.username, people.reset_password(actor_of(request), user))


def _users(request: HttpRequest) -> QuerySet[User]:
    if bound := bound_to(request):
        return User.objects.filter(member__in=rows_within(bound, Member.objects.all()))
    return User.objects.all()


def _password_page(request: HttpRequest, username: str, password: str) -> HttpResponse:
    secrets = {f"The password of {username}": password}
    return show_secrets(request, "A new password", secrets, "admin:people")
