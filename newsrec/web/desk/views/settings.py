"""The view of every setting. Those that only the engine reads can be changed here."""

from collections.abc import Iterator
from typing import cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.base.config import config, policy
from newsrec.base.variables import may_hold_secret, meanings_of, variable
from newsrec.models import Tuning
from newsrec.models.tuning import TUNABLE
from newsrec.policy.tuning import tune
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.forms.settings import sections_of, settings_form
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of


@page(get=Right.ADMINISTER, post=Right.ADMINISTER)
def settings(request: HttpRequest) -> HttpResponse:
    form = settings_form(request.POST or None, dict(Tuning.objects.values_list("name", "text")))
    if form.is_valid():
        texts = {name: form.cleaned_data[name] for name in form.changed_data}
        tell(request, tune(actor_of(request), texts), "Saved. Pages follow within two seconds.")
        return redirect("admin:settings")
    fixed = [*_fixed(policy()), *_fixed(config()), *_fixed(config().offline)]
    return show(request, "settings", "Settings", form=form, sections=sections_of(form), fixed=fixed)


def _fixed(values: object) -> Iterator[tuple[str, object, str]]:
    for name, meaning in meanings_of(cast(type, type(values))).items():
        if name not in TUNABLE:
            value = getattr(values, name)
            is_hidden = value and may_hold_secret(name) and name != "public_url"
            yield variable(name), "(hidden)" if is_hidden else value, meaning
