"""The views of API keys. A key is shown once, in the answer to the request that made it."""

from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from newsrec.accounts import keys
from newsrec.articles.editions import rows_within
from newsrec.base.config import config
from newsrec.models import ApiKey
from newsrec.web.desk.decorators import page, show, show_secrets
from newsrec.web.desk.forms.keys import KeyForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.widget.tag import line_to_paste


@page(get=Right.ADMINISTER, post=Right.ADMINISTER, by_edition=True)
def listing(request: HttpRequest) -> HttpResponse:
    form = KeyForm(request.POST or None)
    form.offer_editions(request)
    if form.is_valid():
        key = keys.create(actor=actor_of(request), **form.key_fields())
        secrets = {f"The key {form.cleaned_data['name']}": key}
        if form.cleaned_data["origins"]:
            secrets["The line to paste into your pages"] = line_to_paste(_address(request), key)
        return show_secrets(request, "A new key", secrets, "admin:keys")
    working_first = _keys(request).order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    return show(request, "keys", "Keys", keys=working_first, form=form)


@page(post=Right.ADMINISTER, by_edition=True)
def revoke(request: HttpRequest, number: int) -> HttpResponse:
    key = get_object_or_404(_keys(request), pk=number)
    count = keys.revoke_all(actor_of(request), ApiKey.objects.filter(pk=key.pk))
    also = " So do the public keys that were made from it." if count > 1 else ""
    said = f"{key.name} stops working within two seconds.{also}"
    tell(request, count, said, f"{key.name} was revoked already.")
    return redirect("admin:keys")


def _address(request: HttpRequest) -> str:
    """Returns the site's public address, or without one, that by which this browser reached it."""
    if config().public_url:
        return config().address
    return request.build_absolute_uri(f"{config().mount}/")


def _keys(request: HttpRequest) -> QuerySet[ApiKey]:
    return rows_within(bound_to(request), ApiKey.objects.all())
