"""Limits on guessing passwords, making accounts and sending mail."""

from dataclasses import dataclass
from http import HTTPStatus
from math import ceil

from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from newsrec.base.networks import network_of
from newsrec.storage import rate_limits
from newsrec.web.app import known_browsers
from newsrec.web.app.refusals import Refusal
from newsrec_core.time import HOUR, MINUTE


def too_many_attempts(wait: int) -> Refusal:
    """Returns the refusal that says to try again in `wait` milliseconds."""
    minutes = ceil(wait / MINUTE)
    advice = ngettext("Try again in %(count)d minute.", "Try again in %(count)d minutes.", minutes)
    return Refusal(HTTPStatus.TOO_MANY_REQUESTS, advice % {"count": minutes}, ceil(wait / 1000))


@dataclass(frozen=True)
class Throttle:
    name: str
    most: int
    window: int

    def admit(self, subject: str) -> None:
        """Counts an attempt before it is made, so that overlapping ones can't pass the limit."""
        limit = {self._counter(subject): self.most}
        if wait := rate_limits.count(rate_limits.ATTEMPTS, limit, self.window):
            raise too_many_attempts(wait)

    def take_back(self, subject: str) -> None:
        rate_limits.take_back(rate_limits.ATTEMPTS, self._counter(subject))

    def _counter(self, subject: str) -> str:
        """Returns the counter's name, a keyed hash so that Redis holds nobody's address."""
        return salted_hmac(f"throttle {self.name}", subject, algorithm="sha256").hexdigest()[:32]


SIGN_INS_FROM_A_BROWSER = Throttle("sign-in browser", 10, 15 * MINUTE)
SIGN_INS_FROM_A_CLIENT_TO_AN_ACCOUNT = Throttle("sign-in pair", 10, 15 * MINUTE)
# More than one client can make in two of its own windows, so that no one client locks an account.
SIGN_INS_TO_AN_ACCOUNT = Throttle("sign-in", 25, 15 * MINUTE)
SIGN_INS_FROM_A_CLIENT = Throttle("sign-in client", 60, 15 * MINUTE)
SIGN_UPS_FROM_A_CLIENT = Throttle("sign-up client", 30, HOUR)
RESETS_OF_AN_ACCOUNT = Throttle("reset", 3, HOUR)
SUBSCRIPTIONS_FROM_A_CLIENT = Throttle("highlights client", 20, HOUR)
RESETS_FROM_A_CLIENT = Throttle("reset client", 20, HOUR)


class SignInAttempt:
    """One try at the password of `name`, whose account is `user` if there is one.

    A known browser has its own limit. Other browsers share the rest, and those on an account start
    afresh with a new password. Each `realm` has its own counts.
    """

    def __init__(
        self, request: HttpRequest, name: str, user: AbstractBaseUser | None, realm: str = "app"
    ) -> None:
        self.browser = known_browsers.token_of(request, user)
        client, account = client_of(request), f"{realm} {name} {user and user.password}"
        # In this order, so that a client's refused attempts aren't counted against the account.
        for_strangers = [
            (SIGN_INS_FROM_A_CLIENT, f"{realm} {client}"),
            (SIGN_INS_FROM_A_CLIENT_TO_AN_ACCOUNT, f"{account} {client}"),
            (SIGN_INS_TO_AN_ACCOUNT, account),
        ]
        self._limits = [(SIGN_INS_FROM_A_BROWSER, self.browser)] if self.browser else for_strangers

    def admit(self) -> None:
        for throttle, subject in self._limits:
            throttle.admit(subject)

    def succeeded(self) -> None:
        """Uncounts the attempt, so that an office behind one address isn't refused."""
        for throttle, subject in self._limits:
            throttle.take_back(subject)


class ResetAttempt:
    """One request for a link that resets a password. A known browser has a count of its own."""

    def __init__(self, request: HttpRequest, email: str, user: AbstractBaseUser | None) -> None:
        self._browser, self._client = known_browsers.token_of(request, user), client_of(request)
        # A link lapses with a sign-in or a new password, and so does the count of links.
        self._links = f"{email} {user and (user.password, user.last_login)} {self._browser}"

    def admit(self) -> None:
        RESETS_FROM_A_CLIENT.admit(self._browser or self._client)

    def count_link(self) -> bool:
        """Counts a link, and returns False if enough that still work were sent in the past hour.

        The request isn't refused then, as the owner has those links whoever asked for them.
        """
        try:
            RESETS_OF_AN_ACCOUNT.admit(self._links)
        except Refusal:
            return False
        return True


def client_of(request: HttpRequest) -> str:
    """Returns the client's IPv4 address or its IPv6 /64, all of which one subscriber has."""
    return network_of(request.META.get("REMOTE_ADDR", ""), ipv4_bits=32, ipv6_bits=64)
