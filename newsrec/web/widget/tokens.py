"""The signed tokens that let a browser speak only for its own reader and its own picks.

A pass names a reader. An id alone, as exports and the server API show it, grants no access.
A ticket names one pick on one page, and is valid only for the reader who was served it.
"""

import secrets
from typing import NamedTuple

from django.core.signing import BadSignature, Signer
from rest_framework.exceptions import PermissionDenied, ValidationError

from newsrec.base.browser_ids import WIDGET
from newsrec.storage.log import erasures


class PickPlacement(NamedTuple):
    """An article, with the page and the position at which it was served."""

    article_id: str
    request_id: str | None = None
    position: int | None = None


def new_pass() -> str:
    return _signer("pass").sign(WIDGET + secrets.token_hex(16))


def reader_of(reader_pass: str) -> str:
    try:
        return _signer("pass").unsign(reader_pass)
    except BadSignature:
        raise PermissionDenied("This server didn't issue that pass. Ask for a new one.") from None


def check_not_erased(reader_id: str) -> None:
    """Refuses an erased or merged reader, so that a tab left open can't bring their id back."""
    if erasures.gone_since([reader_id], 0):
        raise PermissionDenied("This reader was erased or merged. Ask for a new pass.")


def ticket_for(reader_id: str, placement: PickPlacement) -> str:
    return _signer(f"ticket {reader_id}").sign_object(placement)


def placement_of(reader_id: str, ticket: str) -> PickPlacement:
    try:
        return PickPlacement(*_signer(f"ticket {reader_id}").unsign_object(ticket))
    except BadSignature:
        raise ValidationError({"ticket": ["wasn't issued to this reader"]}) from None


def _signer(purpose: str) -> Signer:
    return Signer(salt=f"newsrec widget {purpose}")
