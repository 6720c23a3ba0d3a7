"""Finds the reader behind a widget's `reader`, which is a pass or a token, and signs one in."""

from contextlib import suppress

from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from newsrec.accounts import readers
from newsrec.base.errors import StoreDown
from newsrec.storage import gone_readers
from newsrec.storage.lease import Lease
from newsrec.storage.log import erasures
from newsrec.web.api import reader_tokens
from newsrec.web.widget import passes


def reader_of(request: Request, given: str, *, for_page: bool = False) -> str:
    """Returns the id of a pass's or a token's reader. A token's editions then bind the request."""
    if given.startswith(reader_tokens.PREFIX):
        token = reader_tokens.accepted(request, given)
        request.user = token.key  # type: ignore[assignment]
        return token.reader_id
    reader_id = passes.reader_of(given)
    if for_page:
        with suppress(StoreDown):  # picks are served while no store can say
            _refuse_if(gone_readers.gone_at(reader_id))
    else:
        _refuse_if(erasures.gone_at(reader_id))
    return reader_id


def sign_in(anonymous_id: str, reader_id: str) -> None:
    """Merges a pass's reader into another. A repeat finishes a merge that failed halfway."""
    with Lease(f"sign-in:{gone_readers.hashed(anonymous_id)}").taken(wait=True):
        if not erasures.is_heir(reader_id, of=anonymous_id):
            _refuse_if(erasures.gone_at(anonymous_id))
        readers.merge(anonymous_id, reader_id)


def _refuse_if(gone_at: int) -> None:
    """Refuses an erased or merged reader, so that a tab left open can't bring their id back."""
    if gone_at:
        raise PermissionDenied("This reader was erased or merged. Ask for a new pass.")
