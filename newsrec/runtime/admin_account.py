"""The administrator's account. Its password is random, and only its hash is kept."""

import secrets

from django.contrib.auth.models import User

USERNAME = "admin"


def exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def reset_password() -> str:
    """Make the account if need be, and return its new password."""
    password = secrets.token_hex(12)
    admin = User.objects.filter(username=USERNAME).first() or User(username=USERNAME)
    admin.is_active = admin.is_staff = admin.is_superuser = True
    admin.set_password(password)
    admin.save()
    return password
