"""The mail that resets a password."""

import logging

from django.core.mail import send_mail
from django.urls import reverse
from django.utils.translation import gettext as _

from newsrec.actions.accounts import reset_tokens
from newsrec.config import config
from newsrec.models import Account
from newsrec.web import post

logger = logging.getLogger(__name__)


def send_reset_link(account: Account) -> None:
    """A failure is only logged, since the page mustn't say who has an account."""
    # The configured origin, and never the request's, whose Host header anyone can write.
    path = reverse("new-password", args=[account.pk, reset_tokens.make_token(account)])
    words = {"site": config().site_name, "link": config().origin + path}
    body = _(
        "To choose a new password for %(site)s, open this link within an hour:\n\n%(link)s\n\n"
        "If you didn’t ask for it, there is nothing to do."
    )
    try:
        subject = _("Your password for %(site)s") % words
        send_mail(subject, body % words, None, [account.email], connection=post.connection())
    except OSError as error:
        logger.error("Can't send mail (%s). Check NEWSREC_MAIL_URL.", type(error).__name__)
