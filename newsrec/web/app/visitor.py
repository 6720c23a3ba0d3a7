"""The visitor who makes a request, and the signed cookie that identifies them."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.functional import cached_property

from newsrec.base import browser_ids, clock
from newsrec.base.errors import StoreDown
from newsrec.base.signing import Signer
from newsrec.models import Account
from newsrec.storage import deadlines
from newsrec.web.app.records import ReaderRecords
from newsrec.web.cookies import cookie_name, set_cookie
from newsrec.web.user_agents import from_crawler
from newsrec_core.time import DAY

_SALT = "newsrec.web.visitor.1"  # its number is the version of the cookie's format
_RENEWED_AFTER = 7 * DAY
_SIGNED_IN = """
    SELECT a.* FROM newsrec_account a JOIN newsrec_accountsession s ON s.account_id = a.id
    WHERE a.reader_id = %s AND s.key = %s"""


class VisitorKind(NamedTuple):
    """As much of a visitor as a template that is rendered once may know."""

    is_person: bool
    profiling: bool
    is_unchecked: bool


@dataclass(frozen=True)
class Visitor:
    reader_id: str | None = None
    account: Account | None = None
    session: str = ""  # the key of this browser's session with the account
    browser_profiling: bool | None = None  # what was chosen in this browser
    privacy_signal: bool = False  # Global Privacy Control
    is_person: bool = True
    is_new: bool = False  # their id was made for this request, so nothing may be stored under it
    replaces_reader: bool = False  # the browser may hold the pages of a reader who has left it
    needs_cookie: bool = False
    is_unchecked: bool = False  # they claim an account, and SQL is out of reach
    records: ReaderRecords | None = None  # if they were read to check the cookie

    @classmethod
    def of(cls, request: HttpRequest) -> "Visitor":
        if request.method == "HEAD" or from_crawler(request):
            return cls(is_person=False)
        visitor = _from_cookie(request)
        if request.META.get("HTTP_SEC_GPC") == "1":
            visitor = replace(visitor, privacy_signal=True)
        if visitor.profiling and visitor.reader_id is None and request.method == "GET":
            return replace(visitor, reader_id=new_reader_id(), is_new=True, needs_cookie=True)
        if visitor.reader_id and request.COOKIES.get(cookie_name("owner")) != visitor.owner:
            return replace(visitor, needs_cookie=True)
        return visitor

    @property
    def chosen_profiling(self) -> bool | None:
        """The choice about profiling that the account made, or else the browser."""
        if self.account and self.account.profiling is not None:
            return self.account.profiling
        return self.browser_profiling

    @property
    def profiling(self) -> bool:
        """Whether what they are shown and do is recorded, and shapes their pages."""
        if self.chosen_profiling is None:
            return self.is_person and not self.privacy_signal
        return self.chosen_profiling

    @property
    def profiled_id(self) -> str | None:
        return self.reader_id if self.profiling else None

    @property
    def kind(self) -> VisitorKind:
        return VisitorKind(self.is_person, self.profiling, self.is_unchecked)

    @cached_property
    def owner(self) -> str:
        """A short hash of the reader, by which a script tells whether its page is still theirs."""
        return salted_hmac("newsrec.web.owner", self.reader_id or "").hexdigest()[:8]

    def signed_in(self, account: Account, session: str) -> "Visitor":
        visitor = self.forgotten() if self.account else self
        return replace(visitor, reader_id=account.reader_id, account=account, session=session)

    def forgotten(self) -> "Visitor":
        """Returns a new visitor in the same browser, whose choice about profiling still holds."""
        return replace(self, reader_id=None, account=None, session="", replaces_reader=True)

    def remember(self, response: HttpResponse) -> None:
        auth_hash = self.account.get_session_auth_hash() if self.account else None
        fields = [self.reader_id, auth_hash, self.browser_profiling, clock.now(), self.session]
        set_cookie(response, cookie_name("reader"), Signer(_SALT).sign_object(fields))
        set_cookie(response, cookie_name("owner"), self.owner, for_scripts=True)
        if self.replaces_reader:
            response["Clear-Site-Data"] = '"cache"'  # which includes the back/forward cache


def new_reader_id() -> str:
    return browser_ids.APP + secrets.token_hex(16)


def _from_cookie(request: HttpRequest) -> Visitor:
    try:
        cookie = request.COOKIES.get(cookie_name("reader"), "")
        fields = Signer(_SALT).unsign_object(cookie)
    except signing.BadSignature:
        return Visitor()
    reader_id, auth_hash, profiling, set_at = fields[:4]
    session = fields[4] if len(fields) > 4 else ""  # an older cookie; see AccountSession.key
    try:
        account = deadlines.sql(_account, reader_id, session, auth_hash) if auth_hash else None
    except StoreDown:
        return Visitor(browser_profiling=False, is_unchecked=True)
    records = _records(reader_id) if reader_id and not auth_hash else None
    if reader_id and not account and (auth_hash or (records and records.is_gone)):
        return Visitor(browser_profiling=profiling, replaces_reader=True, needs_cookie=True)
    is_old = clock.now() > set_at + _RENEWED_AFTER
    return Visitor(reader_id, account, session, profiling, needs_cookie=is_old, records=records)


def _account(reader_id: str, session: str, auth_hash: str) -> Account | None:
    """Returns the account, unless it was erased, signed out of, or given a new password."""
    account = next(iter(Account.objects.raw(_SIGNED_IN, [reader_id, session])), None)
    is_current = account and constant_time_compare(auth_hash, account.get_session_auth_hash())
    return account if is_current else None


def _records(reader_id: str) -> ReaderRecords | None:
    """Returns the records that say if a reader is gone, so that a cookie can't bring an id back."""
    with suppress(StoreDown):  # pages are served while SQL is out of reach
        return ReaderRecords.of(reader_id)
    return None
