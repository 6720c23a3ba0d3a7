"""A script's request for the present state of a page that the browser already shows.

It comes after Back, and when a tab is returned to. It serves no list and counts as no read. Its
options are headers, so that the page's address, which forms and links repeat, stays as it is.
"""

from typing import NamedTuple

from django.http import HttpRequest

MOST_SHOWN = 300  # refresh.js has it too


class Refresh(NamedTuple):
    shown: list[int]  # the articles in the page's list
    takes_notes: bool  # whether the reader would see a note at the top

    @classmethod
    def of(cls, request: HttpRequest) -> "Refresh | None":
        if request.method != "GET" or not (kind := request.META.get("HTTP_NEWSREC_REFRESH")):
            return None
        given = request.META.get("HTTP_NEWSREC_SHOWN", "").split(",")[:MOST_SHOWN]
        shown = [int(each) for each in given if each.isdecimal() and len(each) < 10]
        return cls(shown, takes_notes=kind == "notes")
