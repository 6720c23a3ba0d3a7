"""Starts, confirms and ends subscriptions to e-mail highlights, and records clicks in them."""

import secrets

from django.db import transaction
from django.utils.crypto import salted_hmac

from newsrec import clock
from newsrec.actions import events
from newsrec.highlights import letters, timing
from newsrec.models import Mailing, Subscription, Unsubscription
from newsrec.outbound import audience
from newsrec.storage import attempts
from newsrec.web import post
from newsrec_core.time import DAY

CONFIRMATIONS_A_DAY = 3  # to one address, so that nobody can be flooded through us


class TooManyConfirmations(Exception):
    pass


def subscribe(reader_id: str, email: str, hour: int, language: str) -> Subscription:
    """An address that hasn't confirmed is asked to. Raises OSError if that mail can't be sent."""
    email, theirs = email.lower(), Subscription.objects.filter(reader_id=reader_id)
    if known := theirs.filter(email=email, confirmed_at__isnull=False).first():
        known.hour, known.language = hour, language
        return _scheduled(known)
    counter = salted_hmac("highlights", email, algorithm="sha256").hexdigest()[:32]
    if attempts.count(counter, DAY)[0] > CONFIRMATIONS_A_DAY:
        raise TooManyConfirmations
    asked = Subscription(reader_id=reader_id, email=email, hour=hour, language=language)
    asked.token, asked.asked_at = secrets.token_hex(16), clock.now()
    post.connection().send_messages([letters.confirmation(asked)])
    with transaction.atomic():
        theirs.delete()
        asked.save()
    return asked


def confirm(subscription: Subscription) -> None:
    """An address has one subscription, so that it gets one mail a day."""
    with transaction.atomic():
        Subscription.objects.filter(email=subscription.email).exclude(pk=subscription.pk).delete()
        subscription.confirmed_at = subscription.confirmed_at or clock.now()
        _scheduled(subscription)


def unsubscribe(reader_id: str) -> None:
    if Subscription.objects.filter(reader_id=reader_id).delete()[0]:
        Unsubscription.note(reader_id, Unsubscription.MAIL)


def record_click(mailing: Mailing, position: int, article_id: str) -> None:
    """Once, however often the link is opened."""
    if audience.admitted([mailing.reader_id]):
        click = {"id": f"mail-{mailing.request_id}-{position}", "type": "read"}
        click |= {"reader_id": mailing.reader_id, "article_id": article_id}
        events.record([click | {"request_id": mailing.request_id, "position": position}])


def _scheduled(subscription: Subscription) -> Subscription:
    zone = timing.zone_of(subscription.reader_id)
    subscription.next_at = timing.next_at(subscription.hour, zone, clock.now())
    subscription.save(update_fields=["hour", "language", "confirmed_at", "next_at"])
    return subscription
