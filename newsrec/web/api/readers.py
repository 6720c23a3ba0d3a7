"""The views that read, set, erase and merge a reader."""

from django.http import HttpResponse
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec.accounts import profiles, readers
from newsrec.audit.entries import Kind
from newsrec.base import clock
from newsrec.models import ReaderProfile, Role
from newsrec.pages.portraits import reader_interests, whole_histories
from newsrec.pages.readers import current
from newsrec.social import accounts
from newsrec.storage.mongo import Document
from newsrec.web.api.access import actor_of, editions_of
from newsrec.web.api.base import Route, json, no_content, operation, ready_site
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.column_serializers import MergeFields, ProfileFields
from newsrec.web.api.serializers import READER

_BLANK = dict.fromkeys(profiles.FIELDS)


class ReaderView(Route):
    @operation({200: READER})
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns a reader's profile, with their portrait as of now."""
        [reader] = current([id])
        known = len(reader.acts) or len(reader.served) or accounts.find(id)
        if not known and not ReaderProfile.objects.filter(id=id).exists():
            raise NotFound("Nothing is known of this reader.")
        return json(_described(request, id))

    @operation({200: READER, 201: READER}, request=ProfileFields)
    def put(self, request: Request, id: str) -> HttpResponse:
        """Sets a reader's whole profile. It counts on their next page.

        `subscriber` is kept if it is left out, null, or as of a time before the last word on it.
        """
        fields = fields_of(request, ProfileFields)
        outcome = profiles.set_profiles([{**_BLANK, **fields, "id": id}])
        _note(request, "set the profile of")
        return json(_described(request, id), status=201 if outcome.added else 200)

    @operation({204: None})
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Erases all about a reader, for good."""
        actor_of(request).require_all_editions("Erasing a reader")
        readers.erase(id)
        _note(request, "erased")
        return no_content()


class MergeView(Route):
    @operation({200: READER}, request=MergeFields)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Moves an anonymous reader's history to this one, as when they sign in."""
        source = fields_of(request, MergeFields)["from"]
        if source == id:
            raise ValidationError({"from": ["is this same reader"]})
        readers.merge(source, id)
        _note(request, "merged")
        return json(_described(request, id))


def _note(request: Request, verb: str) -> None:
    """Audits the change without naming the reader. A server's changes are too many to audit."""
    if request.auth != Role.SERVER:
        actor_of(request).did(verb, Kind.READER)


def _described(request: Request, reader_id: str) -> Document:
    profile = profiles.described(reader_id)
    [(_, acts)] = whole_histories([reader_id])
    catalogue = ready_site(request).snapshot.catalogue
    if bound := editions_of(request):
        acts = acts[catalogue.having("edition", bound)[catalogue.known(acts["article"])]]
    portrait = reader_interests(acts, catalogue, clock.now())
    return {"id": reader_id, **(profile or _BLANK), "portrait": portrait}
