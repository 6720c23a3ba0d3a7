"""The signed passes and tickets that let a browser speak only for its own reader and its own picks.

A pass names a reader. An id alone, as exports and the server API show it, grants no access.
A ticket names one pick on one page, and is valid only for the reader who was served it, or
whom that reader has since signed in as.
"""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import orjson
from django.core.signing import BadSignature, b64_decode, b64_encode
from rest_framework.exceptions import PermissionDenied, ValidationError

from newsrec.base.browser_ids import WIDGET
from newsrec.base.signing import Signer
from newsrec.storage.log import erasures


class PickPlacement(NamedTuple):
    """An article, with the page and the position at which it was served."""

    article_id: str | None  # None only for a conversion
    request_id: str | None = None
    position: int | None = None


def new_pass() -> str:
    return _signer("pass").sign(WIDGET + secrets.token_hex(16))


def reader_of(reader_pass: str) -> str:
    try:
        return _signer("pass").unsign(reader_pass)
    except BadSignature:
        raise PermissionDenied("This server didn't issue that pass. Ask for a new one.") from None


def tickets_for(reader_id: str, placements: Iterable[PickPlacement]) -> list[str]:
    """Returns their tickets. A pass's say whose they are, as they may come after a sign-in."""
    sign, holder = _signer(f"ticket {reader_id}").sign, ""
    if reader_id.startswith(WIDGET):
        holder = f"{reader_id}|"
    return [holder + sign(b64_encode(orjson.dumps(tuple(each))).decode()) for each in placements]


def placement_of(reader_id: str, ticket: str) -> PickPlacement:
    holder, _, signed = ticket.rpartition("|")
    with suppress(BadSignature):
        encoded = _signer(f"ticket {holder or reader_id}").unsign(signed)
        placement = PickPlacement(*orjson.loads(b64_decode(encoded.encode())))
        if holder in ("", reader_id) or erasures.is_heir(reader_id, of=holder):
            return placement
    raise ValidationError({"ticket": ["wasn't issued to this reader"]})


def _signer(purpose: str) -> Signer:
    return Signer(f"newsrec widget {purpose}")
