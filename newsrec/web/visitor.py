"""Who is asking, and the signed cookie by which a browser says so."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare

from newsrec import clock
from newsrec.config import config
from newsrec.errors import StoreDown
from newsrec.models import Account
from newsrec.storage import promptly
from newsrec.storage.log import erasures
from newsrec.web.crawlers import is_crawler
from newsrec_core.time import DAY

# Only the server makes these ids, so no browser can name a reader of the publisher's.
PREFIX = "app:"
_SALT = "newsrec.web.visitor.1"  # its number is the version of the cookie's format
_KEPT_FOR = 365 * DAY
_RENEWED_AFTER = 7 * DAY


@dataclass(frozen=True)
class Visitor:
    reader_id: str | None = None
    account: Account | None = None
    chosen_profiling: bool | None = None
    privacy_signal: bool = False  # Global Privacy Control
    is_person: bool = True
    needs_cookie: bool = False
    is_unchecked: bool = False  # they claim an account, and SQL is out of reach

    @classmethod
    def of(cls, request: HttpRequest) -> "Visitor":
        if request.method == "HEAD" or is_crawler(request.headers.get("User-Agent", "")):
            return cls(is_person=False)
        visitor = replace(
            _from_cookie(request), privacy_signal=request.headers.get("Sec-GPC") == "1"
        )
        if visitor.profiling and visitor.reader_id is None:
            return replace(visitor, reader_id=new_reader_id(), needs_cookie=True)
        return visitor

    @property
    def profiling(self) -> bool:
        """Whether what they are shown and do is recorded, and shapes their pages."""
        if self.chosen_profiling is None:
            return self.is_person and not self.privacy_signal
        return self.chosen_profiling

    @property
    def profiled_id(self) -> str | None:
        return self.reader_id if self.profiling else None

    def signed_in(self, account: Account) -> "Visitor":
        return replace(self, reader_id=account.reader_id, account=account)

    def forgotten(self) -> "Visitor":
        """A stranger again, whose choice about profiling still holds."""
        return replace(self, reader_id=None, account=None)

    def remember(self, response: HttpResponse) -> None:
        seal = self.account.get_session_auth_hash() if self.account else None
        fields = [self.reader_id, seal, self.chosen_profiling, clock.now()]
        set_cookie(response, cookie_name(), signing.Signer(salt=_SALT).sign_object(fields))


def new_reader_id() -> str:
    return PREFIX + secrets.token_hex(16)


def cookie_name() -> str:
    """Browsers share cookies between ports, so two sites on one machine need two names."""
    return f"newsrec_reader_{config().port}"


def push_cookie_name() -> str:
    return f"newsrec_push_{config().port}"


def set_cookie(response: HttpResponse, name: str, value: str) -> None:
    response.set_cookie(
        name,
        value,
        max_age=_KEPT_FOR // 1000,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _from_cookie(request: HttpRequest) -> Visitor:
    try:
        fields = signing.Signer(salt=_SALT).unsign_object(request.COOKIES.get(cookie_name(), ""))
    except signing.BadSignature:
        return Visitor()
    reader_id, seal, profiling, set_at = fields
    try:
        account = promptly.sql(Account.objects.filter(reader_id=reader_id).first) if seal else None
    except StoreDown:
        return Visitor(chosen_profiling=False, is_unchecked=True)
    if seal and not (account and constant_time_compare(seal, account.get_session_auth_hash())):
        return Visitor(chosen_profiling=profiling)  # it was erased, or has a new password
    if reader_id and not account and _is_gone(reader_id):
        return Visitor(chosen_profiling=profiling)
    if account and account.profiling is not None:
        profiling = account.profiling
    return Visitor(
        reader_id, account, profiling, needs_cookie=clock.now() > set_at + _RENEWED_AFTER
    )


def _is_gone(reader_id: str) -> bool:
    """A cookie ends with its reader, so that it can't bring an erased or merged id back."""
    with suppress(StoreDown):  # pages are served while the log is out of reach
        return bool(promptly.sql(erasures.gone_since, [reader_id], 0))
    return False
