"""The views of follows, mutes and blocks, accounts' settings, suggestions and social context."""

from typing import Any

from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec import engine
from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.base.translations import language_for
from newsrec.models import SocialAccount
from newsrec.pages import readers
from newsrec.social import accounts, context, follows, lists
from newsrec.social.changes import RelationChange
from newsrec.social.wording import why_suggested
from newsrec.web.accept_language import asked_in
from newsrec.web.api import options
from newsrec.web.api.access import editions_of
from newsrec.web.api.auto_schema import InFull
from newsrec.web.api.base import Route, json, no_content, operation, ready_site
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.languages import worded_in
from newsrec.web.api.problems import Conflict
from newsrec.web.api.social_serializers import ACCOUNTS, ENGAGED, WHO_TO_FOLLOW
from newsrec.who_to_follow import suggesting
from newsrec_core.arrays import numbers
from newsrec_core.query import Query

LIST_LIMIT = 1000
_NOTHING = operation({204: None}, request=None)


class SocialFields(InFull):
    name = serializers.CharField(max_length=follows.NAME_LENGTH, allow_blank=True, required=False)
    shares_activity = serializers.BooleanField(required=False)
    notifications = serializers.BooleanField(required=False)
    followers = serializers.IntegerField(read_only=True)


class RelationView(Route):
    relation = ""

    @_NOTHING
    def put(self, request: Request, id: str, other: str) -> HttpResponse:
        """Follows, mutes or blocks a reader's id, `author:NAME` or `publisher:NAME`, at once."""
        return _change(RelationChange(id, other, self.relation))

    @_NOTHING
    def delete(self, request: Request, id: str, other: str) -> HttpResponse:
        """Undoes the follow, mute or block."""
        return _change(RelationChange(id, other, self.relation, stands=False))


class RelationListView(Route):
    list_name = ""

    @operation(
        {200: ACCOUNTS},
        parameters=[options.limit_parameter(LIST_LIMIT, 100), Parameter("after", int)],
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Lists the reader's follows, followers, contacts, mutes or blocks, a page at a time."""
        given = request.query_params
        limit, after = options.limit(given, LIST_LIMIT, 100), options.cursor(given, "after")
        found = list(lists.of(accounts.find(id), self.list_name, after)[: limit + 1])
        more = found[limit - 1].number if len(found) > limit else None
        return json({"items": [_named(account) for account in found[:limit]], "next": more})


class SocialSettingsView(Route):
    @operation({200: SocialFields})
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns an account's name and choices."""
        return _settings(accounts.find(id) or SocialAccount())

    @operation({200: SocialFields}, request=SocialFields)
    def put(self, request: Request, id: str) -> HttpResponse:
        """Sets the fields that are given, and leaves the others."""
        return _settings(follows.set_up(id, **fields_of(request, SocialFields)))


class WhoToFollowView(Route):
    @operation(
        {200: WHO_TO_FOLLOW},
        parameters=[options.limit_parameter(options.PAGE_LIMIT), options.PEEK],
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns accounts that the reader may want to follow, best first."""
        site_cache, given = ready_site(request), request.query_params
        limit, peek = options.limit(given, options.PAGE_LIMIT), options.flag(given, "peek")
        [reader] = readers.current([id])
        found = suggesting.for_reader(reader, limit, site_cache, peek)
        language = language_for(asked_in(request) + reader.profile.languages)
        with translation.override(language):
            items = [
                _named(account)
                | {"context": [friend.id for friend in friends], "source": source}
                | {"reason": why_suggested(source, friends, count)}
                for account, source, friends, count in found
            ]
        return worded_in(language, json({"items": items}))


class DismissalView(Route):
    @_NOTHING
    def delete(self, request: Request, id: str, other: str) -> HttpResponse:
        """Stops suggesting an account for a while, since the reader isn't interested."""
        suggesting.dismiss(id, other)
        return no_content()


class SocialContextView(Route):
    @operation(
        {200: ENGAGED},
        parameters=[
            Parameter("article", description="An article's id."),
            Parameter("topic", description="Or else a category, a tag or a keyword."),
        ],
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Lists followed readers who liked or shared it in the last 30 days, the latest first."""
        site_cache, now = ready_site(request), clock.now()
        catalogue, given = site_cache.snapshot.catalogue, request.query_params
        article, topic = options.label(given, "article"), options.label(given, "topic")
        named = catalogue.articles.get(catalogue.number_of.get(article or "", 0))
        if topic and not article:
            articles = context.on_topic(catalogue, topic, now)
        elif topic or not article:
            raise ValidationError("Give either `article` or `topic`.")
        elif named and named.belongs_to(editions_of(request)):
            articles = numbers([named.number])
        else:
            raise NotFound("There is no such article.")
        query = Query(
            readers.current([id])[0], now, **options.selection(request, options.PAGE_LIMIT)
        )
        found = context.engaged(
            engine.context_for(query, site_cache.snapshot, site_cache.policy), articles
        )
        items = [
            _named(account)
            | {"article_ids": [catalogue.articles[n].id for n in liked], "time": format_time(time)}
            for account, liked, time in found
        ]
        return json({"items": items})


def _change(change: RelationChange) -> HttpResponse:
    if change.fault:
        raise ValidationError(change.fault)
    try:
        follows.change(change)
    except follows.TooMany as error:
        raise Conflict(str(error)) from None
    return no_content()


def _named(account: SocialAccount) -> dict[str, Any]:
    return {"id": account.id, "name": account.name or None}


def _settings(account: SocialAccount) -> HttpResponse:
    fields = {name: getattr(account, name) for name in ("name", "shares_activity")}
    fields["followers"] = lists.follower_count(account, is_own=True)
    return json(fields | {"notifications": account.push_off_at is None})
