"""The errors of sending mail, by whose fault the server's reply says that it is.

Only the enhanced status code of RFC 3463 tells a dead address from a sender who is over quota: both
get 550. The step doesn't either, since Postfix and Exim keep their verdict on the sender until
RCPT. So a refusal is the recipient's only if it plainly says so.
"""

import re
from typing import Literal, TypeAlias

Step: TypeAlias = Literal["MAIL", "RCPT", "DATA"]

_STATUS = re.compile(r"(?<![\d.])[45]\.(\d{1,3}\.\d{1,3})(?!\.?\d)")
_ADDRESS = re.compile(r"[^\s<>@]+@[^\s<>]+")
_QUOTED_LENGTH = 300
_BAD_SYNTAX = {501, 504}  # replies, as to an address with no full domain

# These are status codes without their first digit, which says only whether the fault may pass.
# No such mailbox, no such domain, bad syntax, moved away, and a domain that takes no mail:
_BAD_ADDRESS = {"1.1", "1.2", "1.3", "1.6", "1.10"}
_DISABLED_OR_FULL = {"2.1", "2.2"}
# With these the words decide. Gmail's 5.2.1 is a disabled mailbox, or only a busy one.
_VAGUE = {"", "0.0", "1.0", "2.1", "5.0"}
# These may be about one recipient or all: no route, bad content, and not allowed.
_POLICY = {"4.1", "6.0", "7.1"}
_NO_SUCH_USER = re.compile(
    r"no such (user|mailbox|recipient)|unknown (user|mailbox|recipient)|unroute?able address"
    r"|(user|mailbox|recipient|addressee) (unknown|not found)|mailbox unavailable"
    r"|(user|mailbox|account)\b.{0,40} (does not exist|disabled|inactive)",
    re.IGNORECASE,
)


class MailError(Exception):
    """A mail wasn't handed over. The message names no address, so it may be logged and shown."""

    def __init__(
        self, message: str, *, temporary: bool = False, of_recipient: bool = False
    ) -> None:
        words = " ".join(_ADDRESS.sub("…", message).split())
        super().__init__(words[:_QUOTED_LENGTH])
        self.temporary = temporary
        self.of_recipient = of_recipient  # it answered their address, and names no other cause


class DeadAddress(MailError):
    """The recipient's address doesn't exist."""


class UnknownUser(DeadAddress):
    """The reply's words, not its code, say there is no such user. A refusal to relay may do so."""


class MailboxUnavailable(MailError):
    """The recipient's mailbox takes no mail just now, as when it is full."""


class ServerError(MailError):
    """The server is out of reach, or refuses for a reason that may hold for every recipient."""


class Rejected(ServerError):
    """The server refuses for good, and doesn't say whether only this mail or every one."""


class NoReply(ServerError):
    """The server fell silent while it was given the mail, which it may have taken."""


def refusal(step: Step, code: int, reply: bytes) -> MailError:
    """Returns the error that a reply to this step of SMTP stands for."""
    text = " ".join(reply.decode(errors="replace").split())
    kind = _kind(step, code, _ADDRESS.sub("", text))
    message = f"The mail server answered {step} with: {code} {text}"
    of_recipient = step == "RCPT" and (kind is not ServerError or code in _BAD_SYNTAX)
    return kind(message, temporary=code < 500, of_recipient=of_recipient)


def _kind(step: Step, code: int, text: str) -> type[MailError]:
    if step == "MAIL" or re.search(r"\bsender\b", text, re.IGNORECASE):
        return ServerError
    status = found[1] if (found := _STATUS.search(text)) else ""
    if status in _BAD_ADDRESS:
        return DeadAddress if code >= 500 else MailboxUnavailable
    if step == "RCPT":  # after DATA, the full mailbox that Exchange speaks of is the sender's
        if code >= 500 and status in _VAGUE and _NO_SUCH_USER.search(text):
            return DeadAddress if status in _DISABLED_OR_FULL else UnknownUser
        if status in _DISABLED_OR_FULL:
            return MailboxUnavailable
    return Rejected if code >= 550 and status in _VAGUE | _POLICY else ServerError
