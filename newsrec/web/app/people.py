"""An account as the app shows it. A reader's id never reaches a page."""

from dataclasses import dataclass
from http import HTTPStatus

from django.core import signing
from django.urls import reverse

from newsrec.models import SocialAccount
from newsrec.social import accounts
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.visit import AppVisit
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.byline import Byline
from newsrec_core.catalogue import codes_of

_SALT = "newsrec.web.people.1"


@dataclass(frozen=True)
class Person:
    name: str
    handle: str  # a byline's id, or a reader's number, signed so that readers can't be enumerated
    facet: str = ""  # author or publisher; empty for a reader
    note: str = ""

    @classmethod
    def of(cls, account: SocialAccount, note: str = "") -> "Person":
        if byline := account.byline:
            return cls(account.name or byline.name, byline.id, byline.facet, note)
        return cls(accounts.name_of(account), _signer().sign(str(account.number)), note=note)

    @property
    def url(self) -> str:
        return reverse("person", args=[self.handle])


def of_byline(byline: Byline) -> Person:
    return Person(byline.name, byline.id, byline.facet)


def account_for(visit: AppVisit, handle: str) -> SocialAccount:
    """Returns the handle's account, or raises a 404.

    A byline that nobody has followed yet comes unsaved, as its newest article spells it.
    """
    found = None
    if (byline := Byline.of(handle)) and "\0" not in handle:
        found = accounts.find(byline.id) or _from_articles(visit, byline)
    elif number := _number_in(handle):
        found = SocialAccount.objects.filter(pk=number).first()
    if found is None:
        raise Refusal(HTTPStatus.NOT_FOUND)
    return found


def articles_by(visit: AppVisit, byline_ids: list[str]) -> Numbers:
    """Returns the published articles with any of these bylines, newest first."""
    published = visit.catalogue.everything.as_of(visit.now)
    return published[visit.catalogue.has_byline(published, numbers(sorted(codes_of(byline_ids))))]


def _from_articles(visit: AppVisit, byline: Byline) -> SocialAccount | None:
    for number in articles_by(visit, [byline.id]).tolist():
        for spelled in visit.catalogue.articles[number].bylines:
            if spelled.id == byline.id:
                return SocialAccount(id=byline.id, name=spelled.name)
    return None


def _number_in(handle: str) -> int | None:
    try:
        return int(_signer().unsign(handle))
    except signing.BadSignature:
        return None


def _signer() -> signing.Signer:
    return signing.Signer(salt=_SALT, sep=".")
