"""Turns the body of `PUT /articles/{id}` into a row to publish."""

from difflib import get_close_matches

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from newsrec.articles import holds, markup, statuses
from newsrec.articles.fields import FIELDS
from newsrec.storage.mongo import Document
from newsrec.web.api.base import body_of
from newsrec.web.api.bodies import check_size, fields_in
from newsrec.web.api.column_serializers import ArticleFields

# If a misspelling of one of these were ignored, readers would see what they shouldn't.
_GUARDING = (*holds.PROTECTING, "published_at", "expires_at")
_MOST_COMPARED = 200  # of a body's unknown fields


def row_in(request: Request) -> Document:
    """Returns the body's valid fields, with the status that any others give the article."""
    body = body_of(request)
    fields: Document = fields_in(body, request, ArticleFields)
    _refuse_misspellings(body)
    # GET gives an empty field's default, and sending that back must change nothing.
    fields |= {f.name: None for f in FIELDS if f.default and fields.get(f.name) == f.default}
    # Only null lifts a protection. An empty text is what a form sends for a field left alone.
    for name in holds.PROTECTING:
        if body.get(name) not in (None, []) and fields[name] is None:
            del fields[name]
    for name in statuses.MARKS:
        check_size(name, body.get(name))
    try:
        return statuses.with_status(markup.as_plain(fields), body)
    except statuses.UnknownStatus as error:
        raise ValidationError({error.mark: [error.cause]}) from None


def _refuse_misspellings(body: Document) -> None:
    lacking = [name for name in _GUARDING if name not in body]
    unknown = [name for name in body if name not in (*holds.NAMES, *statuses.MARKS)]
    for name in unknown[:_MOST_COMPARED]:
        if meant := get_close_matches(name[:50].lower(), lacking, 1, cutoff=0.88):
            raise ValidationError({name[:50]: [f"is no field; did you mean {meant[0]}?"]})
