"""The form on a refusal's page by which a reader sends again what they had typed.

It is made from the request alone, since any store may be the one that is down.
"""

from typing import NamedTuple

from django.forms import BoundField
from django.http import QueryDict

from newsrec.web.app.forms import ProfileForm, ReaderSignInForm, SocialForm
from newsrec.web.forms.posted import values_in

# The fields that are typed in, and so are shown. A password isn't sent back, but asked for again.
_TYPED = {"email": ReaderSignInForm, "password": ReaderSignInForm, "name": SocialForm}
_TYPED |= {"age": ProfileForm}


class Resending(NamedTuple):
    typed: list[BoundField]
    hidden: list[tuple[str, str]]

    @classmethod
    def of(cls, sent: QueryDict) -> "Resending":
        typed = [form(initial=sent.dict())[name] for name, form in _TYPED.items() if name in sent]
        return cls(typed, values_in(sent, but=_TYPED))
