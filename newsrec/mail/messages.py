"""Addresses a mail from the site to one reader."""

from collections.abc import Mapping
from email.utils import formataddr, make_msgid, parseaddr

import idna
from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.utils.html import format_html, linebreaks, urlize
from django.utils.safestring import mark_safe
from django.utils.translation import get_language, get_language_bidi

from newsrec.base.config import config
from newsrec.mail.errors import DeadAddress, ServerError
from newsrec.text.plain_text import one_line


def compose(
    to: str, subject: str, body: str, headers: Mapping[str, str] | None = None
) -> EmailMultiAlternatives:
    """Returns a mail in the active language. A MailError says that an address can't be written."""
    address = sender()
    name = one_line(parseaddr(config().mail_from)[0] or config().site_name)
    own = {
        # Django's own would look this machine's name up, and give it away.
        "Message-ID": make_msgid(domain=address.rpartition("@")[2]),
        "Auto-Submitted": "auto-generated",
        "Content-Language": get_language() or settings.LANGUAGE_CODE,
    }
    return EmailMultiAlternatives(
        one_line(subject),
        body,
        formataddr((name, address)),
        [recipient(to)],
        headers={**own, **(headers or {})},
    )


def compose_text(to: str, subject: str, body: str) -> EmailMultiAlternatives:
    """Returns a mail of plain text. That can't say it is read right to left, so HTML may go too."""
    mail = compose(to, subject, body)
    if get_language_bidi():
        text = mark_safe(linebreaks(urlize(body, autoescape=True)))
        page = '<!doctype html><html lang="{}" dir="rtl"><div dir="rtl">{}</div></html>'
        mail.attach_alternative(format_html(page, get_language(), text), "text/html")
    return mail


def sender() -> str:
    """Returns the address that mail comes from, without its name."""
    if not (address := in_ascii(parseaddr(config().mail_from)[1])):
        raise ServerError("NEWSREC_MAIL_FROM isn't an e-mail address.")
    return address


def recipient(address: str) -> str:
    """Returns a reader's address as SMTP takes it, or raises a DeadAddress."""
    if not (written := in_ascii(address)):
        raise DeadAddress("The recipient's address isn't valid.")
    return written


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
