"""Starts, confirms and ends subscriptions to e-mail highlights, and records clicks in them."""

import secrets
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import F
from django.utils.crypto import salted_hmac

from newsrec.articles import editions
from newsrec.base import clock
from newsrec.journal import notes as journal
from newsrec.mail.errors import NoReply, ServerError
from newsrec.mail.outbox import Outbox
from newsrec.models import JournalEntry, Mailing, Subscription, Unsubscription
from newsrec.notifications.highlights import emails, timing
from newsrec.notifications.languages import language_fields
from newsrec.pages import audience, events
from newsrec.storage import rate_limits
from newsrec_core.time import DAY

CONFIRMATIONS_A_DAY = 3  # to one address, so that nobody can be flooded through us
CONFIRM_WITHIN = 7 * DAY
BOUNCED_KEPT_FOR = 90 * DAY  # so that its reader can learn why the mail stopped


class TooManyConfirmations(Exception):
    pass


def subscribe(
    reader_id: str, email: str, hour: int, asked_in: Iterable[str], bound: Collection[str] = ()
) -> Subscription:
    """Saves a subscription, and asks its address to confirm it if it hasn't yet.

    Until it does, highlights go where they went before. If that mail can't be sent, this raises a
    MailError and changes nothing. The mail is of the `bound` editions, and any it had before.
    """
    email, theirs = email.lower(), Subscription.objects.filter(reader_id=reader_id)
    known = theirs.first()
    # Asking twice leaves the first mail's link working.
    token = (known and known.asked_email == email and known.confirmation_token) or _new_token()
    asked = {"asked_email": email, "confirmation_token": token, "asked_at": clock.now()}
    fields = {"hour": hour, "bounced_at": None, **asked, **language_fields(asked_in)}
    fields["editions"] = _editions_for(known, email, bound)
    if not (known and known.active_email == email):
        _ask_to_confirm(Subscription(reader_id=reader_id, **fields))
    with transaction.atomic():
        subscription, _ = Subscription.objects.update_or_create(fields, reader_id=reader_id)
        if subscription.confirmed_at is None:
            subscription.email, subscription.token = email, _token_for(email)
        return _scheduled(subscription)


def asked_with(token: str) -> Subscription | None:
    """Returns the subscription that a confirmation's link is for, unless the link has lapsed."""
    recent = Subscription.objects.filter(asked_at__gte=clock.now() - CONFIRM_WITHIN)
    return recent.filter(confirmation_token=token, bounced_at=None).first()


def confirm(token: str) -> None:
    """Starts highlights to the address that was sent this token.

    An address has one subscription, so that it gets one mail a day.
    """
    with transaction.atomic():
        for asked in Subscription.objects.select_for_update().filter(confirmation_token=token)[:1]:
            if asked.active_email != (email := asked.asked_email):
                journal.unsubscribed(JournalEntry.Kind.MAIL, filter(None, [asked.active_email]))
                journal.subscribed(JournalEntry.Kind.MAIL, email, asked.reader_id)
                asked.email, asked.token, asked.confirmed_at = email, _token_for(email), clock.now()
                Subscription.objects.filter(email=email).exclude(pk=asked.pk).delete()
                _scheduled(asked)


def reader_with(token: str) -> str | None:
    """Returns the reader whom a mail's unsubscribe link is for, or None if that isn't known.

    That is whoever gets highlights at the mail's address now, or else whoever got them there last.
    """
    current = Subscription.objects.filter(token=token).exclude(confirmed_at=None)
    mailed = Mailing.objects.filter(token=token).order_by("-time")
    found = current.first() or mailed.first()
    return found.reader_id if found else None


def note_bounce(subscription: Subscription) -> None:
    """Stops mail to an address that doesn't exist. A change of address that waits still counts."""
    dead = Subscription.objects.filter(pk=subscription.pk, email=subscription.email)
    with transaction.atomic():
        dead.filter(asked_email=F("email")).update(bounced_at=clock.now())
        dead.update(confirmed_at=None, next_at=None, email=F("asked_email"))


def forget_lapsed(now: int) -> None:
    """Forgets the addresses that didn't confirm in time, and those that bounced long ago."""
    lapsed = Subscription.objects.filter(asked_at__lt=now - CONFIRM_WITHIN, bounced_at=None)
    lapsed.filter(confirmed_at=None).delete()
    lapsed.exclude(asked_email=F("email")).update(asked_email=F("email"), confirmation_token="")
    Subscription.objects.filter(bounced_at__lt=now - BOUNCED_KEPT_FOR).delete()


@transaction.atomic
def unsubscribe(reader_id: str) -> None:
    theirs = Subscription.objects.filter(reader_id=reader_id)
    # An address that only this reader asked for may be another reader's, who has confirmed it.
    confirmed = theirs.exclude(confirmed_at=None).values_list("email", flat=True)
    journal.unsubscribed(JournalEntry.Kind.MAIL, confirmed)
    if theirs.delete()[0]:
        Unsubscription.note(reader_id, Unsubscription.MAIL)


def record_click(mailing: Mailing, position: int, article_id: str, address: str) -> None:
    """Records a read from the browser at this address, once however often the link is opened."""
    if audience.admitted([mailing.reader_id]):
        click = {"id": f"mail-{mailing.request_id}-{position}", "type": "read"}
        click |= {"reader_id": mailing.reader_id, "article_id": article_id}
        placed = click | {"request_id": mailing.request_id, "position": position}
        events.record_from_browser([placed], address)


def address_hash(email: str) -> str:
    """Returns an address's hash, for where the address itself needn't be kept."""
    return salted_hmac("highlights", email, algorithm="sha256").hexdigest()[:32]


def _editions_for(known: Subscription | None, email: str, bound: Collection[str]) -> list[str]:
    if known and known.asked_email == email:
        return editions.distinct([*known.editions, *sorted(bound)]) if known.editions else []
    return sorted(bound)


def _ask_to_confirm(subscription: Subscription) -> None:
    counter = address_hash(subscription.asked_email)
    if rate_limits.count(rate_limits.ATTEMPTS, {counter: CONFIRMATIONS_A_DAY}, DAY):
        raise TooManyConfirmations
    try:
        with Outbox() as outbox:
            outbox.send(emails.confirmation(subscription))
    except ServerError as error:
        if not isinstance(error, NoReply):
            rate_limits.take_back(rate_limits.ATTEMPTS, counter)
        raise


def _token_for(email: str) -> str:
    """Returns the token of the mails that this address has had, so that their links still work."""
    earlier = Mailing.objects.filter(address_hash=address_hash(email)).order_by("-time").first()
    return earlier.token if earlier else _new_token()


def _new_token() -> str:
    return secrets.token_hex(16)


def _scheduled(subscription: Subscription) -> Subscription:
    """Saves a subscription with its next mail. One that is due already stays so."""
    if subscription.confirmed_at is not None:
        zone, now = timing.zone_of(subscription.reader_id), clock.now()
        coming = timing.next_at(subscription.hour, zone, now)
        is_due = subscription.next_at is not None and subscription.next_at <= now
        subscription.next_at = subscription.next_at if is_due else coming
    subscription.save()
    return subscription
