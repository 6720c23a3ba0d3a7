"""Holds the records of a new reader's first request in a cookie, until that comes back.

The cookie is apart from the reader's own, so that a late delete can't undo a sign-in.
"""

from dataclasses import dataclass

from django.core import signing
from django.http import HttpRequest, HttpResponse

from exposure.record import Exposure
from newsrec.web.app.tickets import Ticket
from newsrec.web.cookies import cookie_name, set_cookie


@dataclass
class Deferred:
    """The records that wait until a client has shown that it keeps cookies."""

    page: Exposure | None = None  # of For you or Hot
    related: Exposure | None = None
    read: Ticket | None = None
    suggestions: int = 0  # how many accounts to follow were shown

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @classmethod
    def sent_with(cls, request: HttpRequest, reader_id: str) -> "Deferred":
        """Returns what the request's cookie holds, or nothing if that is another reader's."""
        try:
            page, related, read, suggestions = _signer(reader_id).unsign_object(
                request.COOKIES.get(cookie_name("first"), "")
            )
        except signing.BadSignature:
            return cls()
        return cls(
            page and Exposure(*page),
            related and Exposure(*related),
            read and Ticket(*read),
            suggestions,
        )

    def send(self, response: HttpResponse, reader_id: str) -> None:
        fields = [self.page, self.related, self.read, self.suggestions]
        signed = _signer(reader_id).sign_object(fields, compress=True)
        set_cookie(response, cookie_name("first"), signed)


def _signer(reader_id: str) -> signing.Signer:
    return signing.Signer(salt=f"newsrec.web.deferred.1 {reader_id}")
