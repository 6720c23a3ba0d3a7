"""Signing in, with the same limits on guessing as readers' accounts have."""

from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from redis import RedisError
from unfold.forms import AuthenticationForm

from newsrec.web.refusals import Refusal
from newsrec.web.throttles import SIGN_INS_FROM_A_CLIENT, SIGN_INS_TO_AN_ACCOUNT, client_of


class SignInForm(AuthenticationForm):  # type: ignore[misc]
    def clean(self) -> dict[str, Any]:
        account = f"desk {self.cleaned_data.get('username', '')}"
        # While Redis is down is just when an editor needs to get in.
        try:
            with suppress(RedisError):
                SIGN_INS_FROM_A_CLIENT.admit(f"desk {client_of(self.request)}")
                SIGN_INS_TO_AN_ACCOUNT.admit(account)
        except Refusal as refusal:
            raise ValidationError(f"Too many attempts. {refusal.advice}") from None
        cleaned: dict[str, Any] = super().clean()
        if self.get_user():
            with suppress(RedisError):
                SIGN_INS_TO_AN_ACCOUNT.reset(account)
        return cleaned
