"""/articles/{id}"""

import orjson
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from newsrec import clock
from newsrec.actions import editing
from newsrec.actions.outcome import Outcome
from newsrec.api.access import actor_of
from newsrec.api.base import Route, json, no_content
from newsrec.api.bodies import fields_of
from newsrec.api.rows import ArticleFields
from newsrec.api.shapes import ARTICLE, answers
from newsrec.ingest.columns import ARTICLES, Column
from newsrec.ingest.times import format_time
from newsrec.portraits import article_portraits
from newsrec.storage import articles
from newsrec.storage.mongo import Document

_BLANK = dict.fromkeys(column.name for column in ARTICLES.columns)
_PORTRAYED = ("category", "keywords", "reads", "likes", "collections", "hot_value")
_SHOWN = [column for column in ARTICLES.columns if column.name not in ("id", "withdrawn_at")]


class Article(Route):
    @extend_schema(responses=answers({200: ARTICLE}))
    def get(self, request: Request, id: str) -> HttpResponse:
        """Read an article, with its portrait."""
        return json(_described(id))

    @extend_schema(request=ArticleFields, responses=answers({200: ARTICLE, 201: ARTICLE}))
    def put(self, request: Request, id: str) -> HttpResponse:
        """Publish or replace an article. Without `published_at`, it keeps the one that it has."""
        fields = fields_of(request, ArticleFields)
        if fields.get("extra") == "{}":  # which is how GET spells none
            fields["extra"] = None
        outcome = editing.write(actor_of(request), [{**_BLANK, **fields, "id": id}])
        return json(_described(id), status=201 if outcome.added else 200)

    @extend_schema(responses=answers({204: None}))
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Withdraw an article from every page. Another PUT brings it back."""
        if editing.withdraw(actor_of(request), [id]) == Outcome():
            raise NotFound("There is no such article.")
        return no_content()


def _described(article_id: str) -> Document:
    document = articles.get(article_id)
    if document is None:
        raise NotFound("There is no such article.")
    if "withdrawn_at" in document:
        raise NotFound("This article has been withdrawn.")
    [portrait] = article_portraits([articles.facts(document)], clock.now())
    return {
        "id": article_id,
        **{column.name: _shown(column, document) for column in _SHOWN},
        "version": document["version"],
        "portrait": {name: portrait[name] for name in _PORTRAYED},
    }


def _shown(column: Column, document: Document) -> object:
    value = document.get(column.name)
    match column.kind:
        case "time" if value is not None:
            return format_time(value)
        case "json":
            return orjson.Fragment(value or "{}")
        case "list":
            return value or []
    return value
