"""Makes readers' accounts, and signs readers in to them and out again."""

import secrets
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import IntegrityError, transaction
from django.utils import timezone

from newsrec.accounts import profiles, readers
from newsrec.journal import notes as journal
from newsrec.models import Account

# It takes any AbstractBaseUser, though its type stubs name only the desk's user.
reset_tokens: Any = PasswordResetTokenGenerator()
reset_tokens.key_salt = "newsrec.accounts.reset"


class AddressTaken(Exception):
    pass


def create(email: str, password: str, reader_id: str, profiling: bool | None) -> Account:
    account = Account(email=email, reader_id=reader_id, profiling=profiling)
    account.set_password(password)
    try:
        with transaction.atomic():
            account.save()
    except IntegrityError:
        raise AddressTaken from None
    return account


def authenticate(email: str, password: str) -> Account | None:
    account = Account.objects.filter(email=email).first()
    if account is None:
        make_password(password)  # so that the time taken doesn't say who has an account
    return account if account and account.check_password(password) else None


def sign_in(account: Account, anonymous_id: str | None) -> str:
    """Signs a reader in, and returns the new session's key. Earlier reset links lapse.

    The account takes over what was read without it, but not one browser's choice against
    profiling, which would stop its mail and notifications.
    """
    if anonymous_id:
        if account.profiling is not False:
            profiles.set_profiling(anonymous_id, True)
        readers.merge(anonymous_id, account.reader_id)
    account.last_login = timezone.now()
    account.save(update_fields=["last_login"])
    return account.sessions.create(key=secrets.token_hex(16)).key


@transaction.atomic
def sign_out(account: Account, session: str) -> None:
    if account.sessions.filter(key=session).delete()[0]:
        journal.signed_out(session, account.reader_id)


@transaction.atomic
def set_password(account: Account, password: str) -> None:
    """Sets an account's password, and signs every browser out of it."""
    account.set_password(password)
    account.save(update_fields=["password"])
    account.sessions.all().delete()
    journal.password_changed(account.reader_id)


def set_profiling(account: Account, profiling: bool) -> None:
    account.profiling = profiling
    account.save(update_fields=["profiling"])
