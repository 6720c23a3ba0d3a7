"""The administrator's account. Its password is random, and only its hash is kept."""

import secrets

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User

USERNAME = "admin"


def exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def password_hash() -> str | None:
    return User.objects.filter(username=USERNAME).values_list("password", flat=True).first()


def reset_password() -> str:
    """Gives the account a new password and returns it, making the account if need be."""
    password = secrets.token_hex(12)
    rights = {"is_active": True, "is_staff": True, "is_superuser": True}
    User.objects.update_or_create(
        username=USERNAME, defaults={"password": make_password(password), **rights}
    )
    return password
