"""Sends the weekly mail.

From Monday morning on, each run sends last week's to whoever hasn't had it. A mail is claimed
before it goes, and tried again only if the server plainly didn't take it. So a crash may lose a
mail, but never sends two.
"""

from collections import Counter
from datetime import date
from functools import cache

from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime
from newsrec.mail.errors import MailError, NoReply, ServerError
from newsrec.mail.outbox import Outbox
from newsrec.models import WeeklyMailing
from newsrec.storage import articles, rate_limits
from newsrec.weekly import recipients
from newsrec.weekly.digest import Digest, digest_of, last_monday, last_week
from newsrec.weekly.recipients import Recipient
from newsrec_core.time import MINUTE

HOUR_SENT = 7  # on Monday, on the site's clock


def send_due(time: int) -> str:
    today, week = as_datetime(time), last_monday(time)
    is_monday = today.weekday() == 0
    if is_monday and today.hour < HOUR_SENT:
        return "No mail was due"
    WeeklyMailing.objects.filter(week__lt=week).delete()
    had = WeeklyMailing.objects.filter(week=week)
    due = [each for each in recipients.current() if not had.filter(**each.key).exists()]
    if not due:
        return "No mail was due"
    catalogue = articles.catalogue()
    digest_for = cache(lambda editions: digest_of(last_week(time), editions, catalogue, time))
    if is_monday and not digest_for(due[0].editions).is_complete:
        return "It waits for the reports to catch up"  # from Tuesday it goes, and says so itself
    outcomes: Counter[str] = Counter()
    failure = None
    with Outbox() as outbox:
        for each in due:
            try:
                outcomes[_send_once(week, each, digest_for(each.editions), outbox)] += 1
            except MailError as error:
                outcomes["not sent"] += 1
                failure = error
    counts = ", ".join(f"{count:,} {what}" for what, count in outcomes.items())
    if failure:
        raise UserError(f"{counts}. {failure}")
    return counts


def send_now(recipient: Recipient, digest: Digest) -> bool:
    """Sends a mail apart from Monday's, or raises a MailError. It goes at most once a minute."""
    counter = f"weekly:{recipient.number}"
    if rate_limits.count(rate_limits.ATTEMPTS, {counter: 1}, MINUTE):
        return False
    try:
        with Outbox() as outbox:
            outbox.send(digest.mail_to(recipient.email))
    except MailError as error:
        if not isinstance(error, NoReply):
            rate_limits.take_back(rate_limits.ATTEMPTS, counter)
        raise
    return True


def _send_once(week: date, recipient: Recipient, digest: Digest, outbox: Outbox) -> str:
    mail = digest.mail_to(recipient.email)
    mailing, is_mine = WeeklyMailing.objects.get_or_create(week=week, **recipient.key)
    if not is_mine:
        return "passed over"
    stored = WeeklyMailing.objects.filter(pk=mailing.pk)
    try:
        outbox.send(mail)
    except MailError as error:
        if not isinstance(error, NoReply) and (error.temporary or isinstance(error, ServerError)):
            stored.delete()
        else:
            stored.update(outcome=str(error))
        raise
    done = "sent" if config().mail_url else "written to a file"
    stored.update(outcome=f"Last week’s was {done}.")
    return done
