"""The mail that resets a password."""

import logging

from django.urls import reverse
from django.utils.translation import gettext as _

from newsrec.accounts.reader_accounts import reset_tokens
from newsrec.base.config import config
from newsrec.mail.errors import MailError
from newsrec.mail.messages import compose_text
from newsrec.mail.outbox import Outbox
from newsrec.models import Account

logger = logging.getLogger(__name__)


def check_address(email: str) -> None:
    """Raises a MailError if no mail can go to an address, whether or not it has an account."""
    with Outbox() as outbox:
        outbox.check(email)


def send_reset_link(account: Account) -> None:
    """Mails a reset link. A failure is only logged, as the page mustn't say who has an account."""
    # The configured origin, and never the request's, whose Host header anyone can write.
    path = reverse("new-password", args=[account.pk, reset_tokens.make_token(account)])
    words = {"site": config().site_name, "link": config().origin + path}
    body = _(
        "To choose a new password for %(site)s, open this link within an hour:\n\n%(link)s\n\n"
        "If you didn’t ask for it, there is nothing to do."
    )
    subject = _("Your password for %(site)s") % words
    try:
        with Outbox() as outbox:
            outbox.send(compose_text(account.email, subject, body % words))
    except MailError as error:
        logger.error("A password reset wasn't sent. %s", error)
