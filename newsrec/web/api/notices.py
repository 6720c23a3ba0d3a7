"""The views that list an article's corrections and retraction, and reword or remove one."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s
from rest_framework.request import Request

from newsrec.articles import amending
from newsrec.articles.corrections import notices_of
from newsrec.articles.fields import ARTICLES
from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.storage.mongo import Document
from newsrec.web.api.access import actor_of
from newsrec.web.api.articles import document_or_404
from newsrec.web.api.base import EditorRoute, json, operation
from newsrec.web.api.bodies import fields_of, refuse_unknown
from newsrec.web.api.column_serializers import ColumnSerializerField
from newsrec.web.api.enums import choice_of
from newsrec.web.api.problems import Conflict

_NOTE = ARTICLES["correction"]


class NoticeSerializer(s.Serializer[Any]):
    kind = choice_of("NoticeKind")
    note = s.CharField()
    time = s.DateTimeField()


_NOTICES = inline_serializer("Notices", {"items": NoticeSerializer(many=True)})
_AMENDED = inline_serializer(
    "AmendedNotices",
    {
        "changed": s.BooleanField(help_text="False if no notice has that `kind` and `note`."),
        "items": NoticeSerializer(many=True),
    },
)


class AmendmentFields(s.Serializer[Any]):
    kind = choice_of("NoticeKind")
    note = s.CharField(max_length=_NOTE.max_length, trim_whitespace=False)
    new_note = ColumnSerializerField(replace(_NOTE, name="new_note"))
    remove = s.BooleanField(default=False)
    tell_again = s.BooleanField(default=False)

    def to_internal_value(self, data: Any) -> Any:
        refuse_unknown(self.fields, data)
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["remove"] == bool(attrs.get("new_note")):
            raise s.ValidationError('Give either a new_note or "remove": true.')
        return attrs


class NoticesView(EditorRoute):
    @operation({200: _NOTICES})
    def get(self, request: Request, id: str) -> HttpResponse:
        """Lists the corrections and the retraction that stand on an article, oldest first."""
        return json({"items": _listed(document_or_404(id, request))})


class AmendmentView(EditorRoute):
    @operation({200: _AMENDED}, request=AmendmentFields)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Gives the notice of this `kind` and `note` a `new_note`, or removes it.

        Readers who saw a removed one are told so. They get new words only with `tell_again`.
        """
        given, article_id = fields_of(request, AmendmentFields), document_or_404(id, request)["_id"]
        asked = given["kind"], given["note"], given.get("new_note"), given["tell_again"]
        try:
            changed = amending.amend(actor_of(request), article_id, *asked)
        except UserError as error:
            raise Conflict(str(error)) from None
        return json({"changed": changed, "items": _listed(document_or_404(id, request))})


def _listed(document: Document) -> list[Document]:
    return [each._asdict() | {"time": format_time(each.time)} for each in notices_of(document)]
