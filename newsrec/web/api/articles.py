"""The views that read, publish and withdraw an article."""

from django.http import HttpResponse
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec.articles import editing, editions, holds
from newsrec.articles.changes import Mode
from newsrec.articles.fields import FIELDS
from newsrec.articles.timing import NeverShown
from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.pages.portraits import article_portraits
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.api.access import actor_of, editions_of
from newsrec.web.api.article_body import row_in
from newsrec.web.api.base import Route, json, no_content, operation
from newsrec.web.api.column_serializers import ArticleFields
from newsrec.web.api.serializers import ARTICLE, REPLACED_ARTICLE

_PORTRAYED = ("category", "keywords", "reads", "likes", "collections", "hot_value")
_SHOWN = [field for field in FIELDS if field.name not in ("id", "withdrawn_at")]


class ArticleView(Route):
    @operation({200: ARTICLE})
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns an article, with its portrait."""
        document = document_or_404(id, request)
        if "withdrawn_at" in document:
            raise NotFound("This article has been withdrawn.")
        return json(_described(document))

    @operation({200: REPLACED_ARTICLE, 201: REPLACED_ARTICLE, 204: None}, request=ArticleFields)
    def put(self, request: Request, id: str) -> HttpResponse:
        """Publishes or replaces an article, except for the fields that an editor holds.

        It keeps a `published_at`, `editions`, an `access`, a `retraction` and an editor's
        withdrawal that the body leaves out; `null` lifts any of the last four. A new article whose
        `status` is `draft` or the like isn't stored, and gets 204.
        """
        try:
            outcome = editing.write(actor_of(request), [row_in(request) | {"id": id}], Mode.REPLACE)
        except NeverShown as refusal:
            raise ValidationError({"expires_at": [refusal.cause]}) from None
        if (document := articles.get(id)) is None:
            return no_content()
        return json(_described(document), status=201 if outcome.added else 200)

    @operation({204: None})
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Withdraws an article from every page, until the next PUT."""
        editing.withdraw(actor_of(request), [document_or_404(id, request)["_id"]])
        return no_content()


def document_or_404(article_id: str, request: Request) -> Document:
    """Returns an article that the request's key may see, even a withdrawn one."""
    document = articles.get(article_id)
    if not document or not editions.may_see(editions_of(request), document.get("editions", ())):
        raise NotFound("There is no such article.")
    return document


def _described(document: Document) -> Document:
    """Returns the article's JSON. A null `withdrawn_at` is left out, as sent back it lifts one."""
    shown = {field.name: field.json_value(document) for field in _SHOWN}
    if "withdrawn_at" in document:
        shown["withdrawn_at"] = format_time(document["withdrawn_at"])
    [portrait] = article_portraits([articles.facts(document)], clock.now())
    return {
        "id": document["_id"],
        **shown,
        "version": document["version"],
        "held": holds.names_held(document),
        "portrait": {name: portrait[name] for name in _PORTRAYED},
    }
