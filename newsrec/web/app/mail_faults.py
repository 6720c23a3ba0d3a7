"""Tells a reader, on the form that they sent, why a mail to their address can't go."""

import logging
from http import HTTPStatus

from django.forms import Form
from django.utils.translation import gettext as _

from newsrec.mail.errors import DeadAddress, MailboxUnavailable, MailError

logger = logging.getLogger(__name__)


def add_to(form: Form, error: MailError) -> HTTPStatus:
    """Adds the fault to a form that has an `email`, and returns the status for its page."""
    if isinstance(error, DeadAddress):
        form.add_error("email", _("This address takes no mail. Check how it is spelled."))
        return HTTPStatus.BAD_REQUEST
    if isinstance(error, MailboxUnavailable):
        form.add_error("email", _("This mailbox takes no mail just now. It may be full."))
        return HTTPStatus.BAD_REQUEST
    logger.error("A mail that a reader asked for wasn't sent. %s", error)
    if error.of_recipient:
        refused = _("Our mail server refused to send to this address. Check it, or try another.")
        form.add_error("email", refused)
        return HTTPStatus.BAD_REQUEST
    form.add_error(None, _("We can’t send mail just now. Try again later."))
    return HTTPStatus.SERVICE_UNAVAILABLE
