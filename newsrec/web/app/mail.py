"""The mail that resets a password."""

import logging
from http import HTTPStatus

from django.urls import reverse
from django.utils.translation import gettext as _

from newsrec.accounts.reader_accounts import reset_tokens
from newsrec.base.config import config
from newsrec.mail.errors import MailError, ServerError
from newsrec.mail.messages import compose_text
from newsrec.mail.outbox import Outbox
from newsrec.models import Account
from newsrec.web.app.refusals import Refusal

logger = logging.getLogger(__name__)


def require_mail_server() -> None:
    """Refuses the request if no mail can go, whether or not its address has an account."""
    try:
        with Outbox() as outbox:
            outbox.check()
    except ServerError as error:
        logger.error("A password reset can't be sent. %s", error)
        raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE) from None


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
