"""Tickets: signed proof that an article was put before a reader, sent back with their reports.

A browser can therefore report only on what it was given, and a shared link counts for no one else.
"""

from http import HTTPStatus
from typing import NamedTuple

from django.utils.crypto import constant_time_compare

from newsrec.base.signing import keyed_hash
from newsrec.web.app.refusals import Refusal


class Ticket(NamedTuple):
    article: int
    time: int
    request_id: str = ""  # of the page that served it, if the engine picked it
    position: int = 0

    @classmethod
    def read(cls, text: str, reader_id: str) -> "Ticket | None":
        try:
            article, time, request_id, position, _ = text.split(".")
            ticket = cls(int(article), int(time), request_id, int(position))
        except ValueError:
            return None
        return ticket if constant_time_compare(ticket.text(reader_id), text) else None

    @classmethod
    def required(cls, text: str, reader_id: str) -> "Ticket":
        if not (ticket := cls.read(text, reader_id)):
            raise Refusal(HTTPStatus.BAD_REQUEST)
        return ticket

    def text(self, reader_id: str) -> str:
        article, time, request_id, position = self
        return f"{article}.{time}.{request_id}.{position}.{self.signature(reader_id)}"

    def signature(self, reader_id: str) -> str:
        return keyed_hash("newsrec.web.tickets", repr((reader_id, *self)))[:10].hex()
