"""Keys and people. A secret is shown once, in the answer to the request that made it."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from newsrec.actions import keys, people
from newsrec.actions.people import Access
from newsrec.desk.forms.access import AccessForm, KeyForm, NewPersonForm
from newsrec.desk.gate import page, show
from newsrec.desk.rights import Right, actor_of
from newsrec.errors import UserError
from newsrec.models import ApiKey
from newsrec.widget.tag import line_to_paste


@page(get=Right.ADMINISTER, post=Right.ADMINISTER)
def key_list(request: HttpRequest) -> HttpResponse:
    form = KeyForm(request.POST or None)
    if form.is_valid():
        key = keys.create(actor=actor_of(request), **form.key_fields())
        secrets = {f"The key {form.cleaned_data['name']}": key}
        if form.cleaned_data["origins"]:
            secrets["The line to paste into your pages"] = line_to_paste(key)
        return show(request, "secret", "A new key", secrets=secrets, back="admin:keys")
    working_first = ApiKey.objects.order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    return show(request, "keys", "Keys", keys=working_first, form=form)


@page(post=Right.ADMINISTER)
def revoke(request: HttpRequest, number: int) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=number)
    keys.revoke_all(actor_of(request), ApiKey.objects.filter(pk=key.pk))
    messages.success(request, f"{key.name} stops working within two seconds.")
    return redirect("admin:keys")


@page(get=Right.ADMINISTER, post=Right.ADMINISTER)
def person_list(request: HttpRequest) -> HttpResponse:
    form = NewPersonForm(request.POST or None)
    if form.is_valid():
        username = form.cleaned_data.pop("username")
        try:
            password = people.add(actor_of(request), username, Access(**form.cleaned_data))
            return _password_page(request, username, password)
        except UserError as error:
            form.add_error("username", str(error))
    everyone = [(user, Access.of(user)) for user in User.objects.order_by("-is_active", "username")]
    return show(request, "people", "People", people=everyone, form=form)


@page(get=Right.ADMINISTER, post=Right.ADMINISTER)
def person(request: HttpRequest, number: int) -> HttpResponse:
    user = get_object_or_404(User, pk=number)
    access = Access.of(user)
    form = AccessForm(request.POST or None, initial=vars(access) if access else None)
    if form.is_valid():
        people.change(actor_of(request), user, Access(**form.cleaned_data))
        messages.success(request, "Saved. It counts from their next page.")
        return redirect("admin:people")
    return show(request, "person", user.username, form=form, person=user, back="admin:people")


@page(post=Right.ADMINISTER)
def reset_password(request: HttpRequest, number: int) -> HttpResponse:
    user = get_object_or_404(User, pk=number)
    return _password_page(request, user.username, people.reset_password(actor_of(request), user))


def _password_page(request: HttpRequest, username: str, password: str) -> HttpResponse:
    secrets = {f"The password of {username}": password}
    return show(request, "secret", "A new password", secrets=secrets, back="admin:people")
