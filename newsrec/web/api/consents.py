"""The views of a reader's subscription to e-mail highlights, and of their opt-out of profiling."""

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.exceptions import APIException, NotFound, Throttled, ValidationError
from rest_framework.request import Request

from newsrec.accounts import profiles
from newsrec.base.config import config
from newsrec.files.columns import READERS
from newsrec.mail.errors import MailError, ServerError
from newsrec.models import Subscription
from newsrec.notifications.highlights import subscriptions
from newsrec.notifications.languages import language_of
from newsrec.web.api.access import editions_of
from newsrec.web.api.auto_schema import InFull
from newsrec.web.api.base import Route, json, no_content, operation
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.languages import language_field, subscribed_in


class MailIsDown(APIException):
    status_code = 503


class SubscriptionFields(InFull):
    email = serializers.EmailField(max_length=READERS["email"].max_length)
    hour = serializers.IntegerField(min_value=0, max_value=23, required=False)
    language = language_field()
    confirmed = serializers.BooleanField(read_only=True, help_text="Whether `email` has confirmed.")
    bounced = serializers.BooleanField(read_only=True, help_text="Whether `email` is dead.")
    active_email = serializers.EmailField(
        read_only=True, allow_null=True, help_text="Where highlights go for now."
    )


class HighlightsView(Route):
    @operation({200: SubscriptionFields})
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns a reader's subscription to e-mail highlights."""
        if not (subscription := Subscription.objects.filter(reader_id=id).first()):
            raise NotFound("This reader has no subscription.")
        return _described(subscription)

    @operation({200: SubscriptionFields}, request=SubscriptionFields)
    def put(self, request: Request, id: str) -> HttpResponse:
        """Subscribes a reader to highlights. An old address gets them until a new one confirms."""
        given = fields_of(request, SubscriptionFields)
        email, hour = given["email"], given.get("hour", config().offline.mail_hour)
        languages = subscribed_in(request, given.get("language"))
        try:
            return _described(
                subscriptions.subscribe(id, email, hour, languages, editions_of(request))
            )
        except subscriptions.TooManyConfirmations:
            raise Throttled(detail="This address has been asked too often today.") from None
        except ServerError as error:
            raise MailIsDown(f"The confirmation couldn't be sent. {error}") from None
        except MailError as error:
            raise ValidationError({"email": f"This address takes no mail. {error}"}) from None

    @operation({204: None})
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Unsubscribes a reader from highlights."""
        subscriptions.unsubscribe(id)
        return no_content()


class OptOutView(Route):
    @operation({204: None}, request=None)
    def put(self, request: Request, id: str) -> HttpResponse:
        """Leaves a reader who chose no profiling out of exports, mail, ALS and the SQL rule."""
        profiles.set_profiling(id, False)
        return no_content()

    @operation({204: None})
    def delete(self, request: Request, id: str) -> HttpResponse:
        """Ends a reader's opt-out, so that they are included again."""
        profiles.set_profiling(id, True)
        return no_content()


def _described(subscription: Subscription) -> HttpResponse:
    return json(
        {
            "email": subscription.asked_email,
            "hour": subscription.hour,
            "language": language_of(subscription.reader_id, subscription.language),
            "confirmed": subscription.asked_email == subscription.active_email,
            "bounced": subscription.bounced_at is not None,
            "active_email": subscription.active_email,
        }
    )
