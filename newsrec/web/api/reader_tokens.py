"""A reader's token: the signed word of a server's key that its bearer is that reader, for a while.

Nothing is stored. It ends early if its key is revoked, or its reader is erased or merged away.
"""

from contextlib import suppress
from typing import NamedTuple

from django.core.signing import BadSignature
from redis import RedisError
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from newsrec.base import clock
from newsrec.base.errors import StoreDown
from newsrec.base.signing import Signer
from newsrec.models import ApiKey
from newsrec.storage import gone_readers
from newsrec.web.api import rate_limit
from newsrec.web.state import state_of

PREFIX = "nrt_"


class ReaderToken(NamedTuple):
    reader_id: str
    key: ApiKey  # that issued it

    def require_own(self, reader_id: object) -> None:
        if reader_id != self.reader_id:
            raise PermissionDenied("A token acts only as its own reader, whom a request must name.")


def issue(key: ApiKey, reader_id: str, expires_at: int) -> str:
    return PREFIX + _signer().sign_object([reader_id, key.pk, clock.now(), expires_at])


def accepted(request: Request, text: str) -> ReaderToken:
    """Returns a token that works, and counts the request against its reader's limit."""
    try:
        reader_id, key_id, issued_at, expires_at = _signer().unsign_object(
            text.removeprefix(PREFIX)
        )
    except BadSignature:
        raise AuthenticationFailed("This server didn't issue that token.") from None
    if expires_at <= clock.now():
        raise AuthenticationFailed("This token has expired. Get a new one.")
    if (key := state_of(request).key_cache.by_id(key_id)) is None:
        raise AuthenticationFailed("The key that issued this token has been revoked.")
    with suppress(StoreDown):  # with Redis and the log both down, nothing is read or recorded
        if gone_readers.gone_at(reader_id) >= issued_at:
            raise AuthenticationFailed("This token's reader has been erased or merged.")
    with suppress(RedisError):
        rate_limit.count_reader(reader_id)
    return ReaderToken(reader_id, key)


def token_of(request: Request) -> ReaderToken | None:
    """Returns the token that the request has in place of a bearer key, if it has one."""
    auth: object = request.auth
    return auth if isinstance(auth, ReaderToken) else None


def _signer() -> Signer:
    return Signer("newsrec reader token", sep=".")  # a bearer token may have no colon
