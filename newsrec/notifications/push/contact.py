"""The contact that push services are given for the site: the `sub` claim of RFC 8292."""

from email.utils import parseaddr

import httpx

from newsrec.base.config import Config
from newsrec.mail.messages import in_ascii

# Top-level names that are reserved, or in common use, for machines off the public internet.
_PRIVATE = {"arpa", "internal", "invalid", "lan", "local", "localdomain", "localhost", "test"}


def public_contact(config: Config) -> str | None:
    """Returns the mail's sender or else the site's host, whichever has a public domain name.

    Apple's push service refuses a message with any other contact.
    """
    sender = in_ascii(parseaddr(config.mail_from)[1])
    if sender and _is_public(sender.rpartition("@")[2]):
        return f"mailto:{sender}"
    host = httpx.URL(config.origin).raw_host.decode()
    return f"https://{host}" if _is_public(host) else None


def contact(config: Config) -> str:
    """Returns the public contact, or failing that one which the other push services accept."""
    return public_contact(config) or f"mailto:{Config.mail_from}"


def _is_public(host: str) -> bool:
    name, _, top = host.lower().rstrip(".").rpartition(".")
    return bool(name) and top[:1].isalpha() and top not in _PRIVATE
