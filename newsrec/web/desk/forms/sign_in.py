"""The desk's sign-in form, with the same limits on guessing as readers' accounts have."""

from collections import Counter
from contextlib import suppress
from threading import Lock
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from redis import RedisError
from unfold.forms import AuthenticationForm

from newsrec.accounts import admin_account
from newsrec.base import clock
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.throttles import SIGN_INS_FROM_A_BROWSER, SignInAttempt, too_many_attempts


class _LocalThrottle:
    """Counts attempts in this process while Redis is down, which is when editors must get in.

    Each known browser has its own count and all strangers share one, so it stays small.
    """

    def __init__(self) -> None:
        self._lock, self._ends_at = Lock(), 0
        self._counts: Counter[str | None] = Counter()

    def admit(self, browser: str | None) -> None:
        with self._lock:
            if (now := clock.now()) >= self._ends_at:
                self._counts.clear()
                self._ends_at = now + SIGN_INS_FROM_A_BROWSER.window
            if self._counts[browser] >= SIGN_INS_FROM_A_BROWSER.most:
                raise too_many_attempts(self._ends_at - now)
            self._counts[browser] += 1

    def take_back(self, browser: str | None) -> None:
        with self._lock:
            self._counts[browser] -= 1


_without_redis = _LocalThrottle()


class DeskSignInForm(AuthenticationForm):  # type: ignore[misc]
    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username", "")
        user = User.objects.filter(username=name).first()
        # A new password for the owner thus ends every limit on the desk, an address's too.
        realm = f"desk {admin_account.password_hash()}"
        try:
            return self._within_limits(SignInAttempt(self.request, name, user, realm))
        except Refusal as refusal:
            raise ValidationError(
                f"Too many attempts. {refusal.advice} A browser that you have signed in from "
                "before has attempts of its own."
            ) from None

    def _within_limits(self, attempt: SignInAttempt) -> dict[str, Any]:
        counted_here = False
        try:
            attempt.admit()
        except RedisError:
            _without_redis.admit(attempt.browser)
            counted_here = True
        cleaned: dict[str, Any] = super().clean()
        if self.get_user() and counted_here:
            _without_redis.take_back(attempt.browser)
        elif self.get_user():
            with suppress(RedisError):
                attempt.succeeded()
        return cleaned
