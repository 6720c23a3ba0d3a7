"""Limits on guessing passwords, making accounts and sending mail."""

from dataclasses import dataclass
from http import HTTPStatus
from ipaddress import IPv6Address, IPv6Network, ip_address
from math import ceil

from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from newsrec.storage import attempts
from newsrec.web.refusals import Refusal
from newsrec_core.time import HOUR, MINUTE


@dataclass(frozen=True)
class Throttle:
    name: str
    most: int
    window: int

    def admit(self, subject: str) -> None:
        """Counts before the attempt is made, so that overlapping ones can't slip past."""
        count, left = attempts.count(self._counter(subject), self.window)
        if count > self.most:
            minutes = ceil(left / MINUTE)
            advice = ngettext("Try again in %d minute.", "Try again in %d minutes.", minutes)
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, advice % minutes, ceil(left / 1000))

    def reset(self, subject: str) -> None:
        attempts.forget(self._counter(subject))

    def _counter(self, subject: str) -> str:
        """A keyed hash, so that Redis holds nobody's address."""
        return salted_hmac(f"throttle {self.name}", subject, algorithm="sha256").hexdigest()[:32]


SIGN_INS_TO_AN_ACCOUNT = Throttle("sign-in", 10, 15 * MINUTE)
SIGN_INS_FROM_A_CLIENT = Throttle("sign-in client", 60, 15 * MINUTE)
SIGN_UPS_FROM_A_CLIENT = Throttle("sign-up client", 30, HOUR)
RESETS_OF_AN_ACCOUNT = Throttle("reset", 3, HOUR)
SUBSCRIPTIONS_FROM_A_CLIENT = Throttle("highlights client", 20, HOUR)
RESETS_FROM_A_CLIENT = Throttle("reset client", 20, HOUR)


def client_of(request: HttpRequest) -> str:
    """One subscriber has a whole /64 of IPv6 addresses."""
    given: str = request.META.get("REMOTE_ADDR", "")
    try:
        address = ip_address(given)
    except ValueError:
        return given
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return given
