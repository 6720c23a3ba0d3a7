"""The views for notifications: the inbox, browsers, story follows, breaking news and webhooks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec.articles import story_follows
from newsrec.articles.fields import ARTICLES
from newsrec.base.errors import UserError
from newsrec.files.columns import EVENTS, URL_LENGTH
from newsrec.models import Webhook
from newsrec.notifications.push import breaking, inbox, notifications, web_push
from newsrec.web.api import options
from newsrec.web.api.access import actor_of, editions_of
from newsrec.web.api.articles import document_or_404
from newsrec.web.api.base import EditorRoute, InstallationRoute, Route, json, no_content, operation
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.column_serializers import ColumnSerializerField
from newsrec.web.api.languages import language_field, language_to_answer, subscribed_in, worded_in
from newsrec.web.api.problems import Conflict
from newsrec.web.api.social_serializers import NOTIFICATIONS, PUSH_KEY, WEBHOOKS


class KeysFields(serializers.Serializer[Any]):
    p256dh = serializers.CharField(max_length=100)
    auth = serializers.CharField(max_length=100)


class BrowserFields(serializers.Serializer[Any]):
    endpoint = serializers.CharField(max_length=web_push.ENDPOINT_LENGTH)
    keys = KeysFields()
    language = language_field()


class ReceiptFields(serializers.Serializer[Any]):
    opened = serializers.IntegerField(min_value=1, max_value=2**62, required=False)


class BreakingFields(serializers.Serializer[Any]):
    article_id = ColumnSerializerField(ARTICLES["id"])
    dry_run = serializers.BooleanField(
        default=False, write_only=True, help_text="Check that it could be sent, and send nothing."
    )
    sent = serializers.BooleanField(
        read_only=True, help_text="False if it or a copy was sent before, or in a dry run."
    )


class LiveFields(serializers.Serializer[Any]):
    article_id = ColumnSerializerField(EVENTS["id"])  # an id that may be left out


class WebhookFields(serializers.Serializer[Any]):
    url = serializers.CharField(max_length=URL_LENGTH)
    secret = serializers.CharField(read_only=True)


class NotificationsView(Route):
    @operation(
        {200: NOTIFICATIONS},
        parameters=[options.limit_parameter(options.PAGE_LIMIT, 50), Parameter("before", int)],
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns the reader's inbox, the latest first. `before` takes a notification's id."""
        given = request.query_params
        limit = options.limit(given, options.PAGE_LIMIT, 50)
        before = options.cursor(given, "before")
        items = _inbox(request, id, **({"pk__lt": before} if before else {}))
        language = language_to_answer(request, id)
        with translation.override(language):
            return worded_in(language, json({"items": [item.fields() for item in items[:limit]]}))

    @operation({204: None}, request=ReceiptFields)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Marks one notification as `opened` or, with `{}`, all of the reader's as seen."""
        opened = fields_of(request, ReceiptFields).get("opened")
        theirs = [i.notification.pk for i in _inbox(request, id)] if editions_of(request) else None
        if opened is None:
            notifications.mark_seen(id, theirs)
        elif (theirs is not None and opened not in theirs) or not notifications.mark_opened(
            id, opened
        ):
            raise NotFound("This reader has no such notification.")
        return no_content()


class PushKeyView(Route):
    @operation({200: PUSH_KEY})
    def get(self, request: Request) -> HttpResponse:
        """Returns the site's public key for Web Push."""
        return json({"key": web_push.public_key()})


class SubscriptionsView(Route):
    @operation({204: None}, request=BrowserFields)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Sends the reader's notifications to a browser, given its `PushSubscription` as JSON."""
        given = fields_of(request, BrowserFields)
        with _as_problems():
            notifications.subscribe(
                id,
                given["endpoint"],
                asked_in=subscribed_in(request, given.get("language")),
                bound=editions_of(request),
                **given["keys"],
            )
        return no_content()

    @operation({204: None}, parameters=[Parameter("endpoint")])
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Stops sending to one browser or, without an `endpoint`, to all of the reader's."""
        endpoint = request.query_params.get("endpoint", "").replace("\0", "")
        notifications.unsubscribe(
            id, editions_of(request), **({"endpoint": endpoint} if endpoint else {})
        )
        return no_content()


class LiveView(Route):
    @operation({204: None}, request=LiveFields)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Tells the followers of a reader, an author or a publisher that it has gone live."""
        article_id = fields_of(request, LiveFields).get("article_id")
        with _as_problems():
            notifications.go_live(id, article_id, editions_of(request))
        return no_content()


class StoryFollowView(Route):
    @operation({204: None}, request=None)
    def put(self, request: Request, id: str, article: str) -> HttpResponse:
        """Follows the story that this article is a piece of."""
        try:
            story_follows.follow(id, document_or_404(article, request)["number"])
        except story_follows.TooManyFollows:
            raise Conflict(f"A reader may follow up to {story_follows.MOST} stories.") from None
        return no_content()

    @operation({204: None})
    def delete(self, request: Request, id: str, article: str) -> HttpResponse:
        """Stops following the story that this article is a piece of."""
        story_follows.unfollow(id, document_or_404(article, request)["number"])
        return no_content()


class BreakingView(EditorRoute):
    @operation({202: BreakingFields}, request=BreakingFields)
    def post(self, request: Request) -> HttpResponse:
        """Sends an article to every reader as breaking news. It can't be taken back."""
        given = fields_of(request, BreakingFields)
        article_id, dry_run = given["article_id"], given["dry_run"]
        with _as_problems():
            sent = breaking.send(actor_of(request), article_id, dry_run=dry_run)
        return json({"article_id": article_id, "sent": sent}, status=202)


class WebhooksView(InstallationRoute):
    @operation({200: WEBHOOKS})
    def get(self, request: Request) -> HttpResponse:
        """Lists every webhook, with why its latest attempt failed, and whether it is disabled."""
        return json({"items": [_listed(each) for each in Webhook.objects.order_by("name")]})


class WebhookView(InstallationRoute):
    @operation({200: WebhookFields, 201: WebhookFields}, request=WebhookFields)
    def put(self, request: Request, name: str) -> HttpResponse:
        """Posts every reader's notifications to this address, signed. It enables a disabled one."""
        url = fields_of(request, WebhookFields)["url"]
        with _as_problems():
            webhook, new = notifications.put_webhook(actor_of(request), name, url)
        return json({"url": webhook.url, "secret": webhook.secret}, status=201 if new else 200)

    @operation({204: None})
    def delete(self, request: Request, name: str) -> HttpResponse:
        """Deletes a webhook, and drops what it hasn't been sent yet."""
        if not notifications.delete_webhook(actor_of(request), name):
            raise NotFound("There is no such webhook.")
        return no_content()


def _inbox(request: Request, reader_id: str, **only: object) -> list[inbox.InboxItem]:
    return [item for item in inbox.of(reader_id, **only) if item.is_for(editions_of(request))]


@contextmanager
def _as_problems() -> Iterator[None]:
    try:
        yield
    except notifications.NoSuchArticle as error:
        raise NotFound(str(error)) from None
    except UserError as error:
        raise ValidationError(str(error)) from None


def _listed(webhook: Webhook) -> dict[str, Any]:
    return {
        "name": webhook.name,
        "url": webhook.url,
        "failure": webhook.failure or None,
        "disabled": webhook.disabled_at is not None,
    }
