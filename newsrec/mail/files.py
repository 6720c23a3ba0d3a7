"""The files in the home's `mail/`, which Django writes mail to when there is no mail server."""

from collections.abc import Collection
from contextlib import suppress
from email.parser import BytesHeaderParser
from email.utils import parseaddr
from pathlib import Path

from django.conf import settings
from django.core.mail.message import sanitize_address

from newsrec.mail.messages import in_ascii

_END_OF_MAIL = b"\n" + b"-" * 79 + b"\n"


def erase(addresses: Collection[str]) -> None:
    """Overwrites each mail to these addresses with spaces.

    A file may hold other readers' mail and still be growing, so it is changed in place.
    """
    spellings = {*addresses, *filter(None, map(in_ascii, addresses))}
    for address in addresses:
        with suppress(ValueError):  # Django's own, which older files have
            spellings.add(sanitize_address(address, "utf-8"))
    recipients = {address.lower() for address in spellings}
    for path in settings.EMAIL_FILE_PATH.glob("*.log") if recipients else ():
        with suppress(FileNotFoundError):  # retention has just deleted it
            _erase_in(path, recipients)


def _erase_in(path: Path, recipients: Collection[str]) -> None:
    start = 0
    with path.open("r+b") as file:
        for mail in file.read().split(_END_OF_MAIL):
            to = str(BytesHeaderParser().parsebytes(mail).get("To", ""))
            if parseaddr(to)[1].lower() in recipients:
                file.seek(start)
                file.write(b" " * len(mail))
            start += len(mail) + len(_END_OF_MAIL)
