"""Addresses a mail from the site to one reader."""

from collections.abc import Mapping
from email.utils import formataddr, make_msgid, parseaddr

import idna
from django.core.mail import EmailMultiAlternatives

from newsrec.base.config import config
from newsrec.mail.errors import DeadAddress, ServerError
from newsrec.text.plain_text import one_line


def compose(
    to: str, subject: str, body: str, headers: Mapping[str, str] | None = None
) -> EmailMultiAlternatives:
    """Returns the mail, or raises a MailError if either address can't be written in one."""
    address = sender()
    name = one_line(parseaddr(config().mail_from)[0] or config().site_name)
    own = {
        # Django's own would look this machine's name up, and give it away.
        "Message-ID": make_msgid(domain=address.rpartition("@")[2]),
        "Auto-Submitted": "auto-generated",
    }
    if not (recipient := in_ascii(to)):
        raise DeadAddress("The recipient's address isn't valid.")
    return EmailMultiAlternatives(
        one_line(subject),
        body,
        formataddr((name, address)),
        [recipient],
        headers={**own, **(headers or {})},
    )


def sender() -> str:
    """Returns the address that mail comes from, without its name."""
    if not (address := in_ascii(parseaddr(config().mail_from)[1])):
        raise ServerError("NEWSREC_MAIL_FROM isn't an e-mail address.")
    return address


def in_ascii(address: str) -> str | None:
    """Returns an address as SMTP takes it, or None if it has no such form.

    Django would use IDNA 2003, which sends the mail for straße.example to strasse.example.
    """
    mailbox, _, domain = address.rpartition("@")
    if not (mailbox and domain and mailbox.isascii() and mailbox.isprintable()):
        return None
    try:
        encoded = domain if domain.isascii() else idna.encode(domain, uts46=True).decode()
    except UnicodeError:
        return None
    return f"{mailbox}@{encoded}"
