"""Makes and revokes API keys."""

import secrets
from typing import Any

from django.utils import timezone

from newsrec.models import ApiKey


def create(name: str, role: str, **public: Any) -> str:
    """A public key also takes its `origins`, `rate_limit` and `visitor_rate_limit`."""
    key = f"nr_{secrets.token_urlsafe(32)}"
    ApiKey.objects.create(name=name, role=role, digest=ApiKey.digest_of(key), **public)
    return key


def revoke(name: str) -> int:
    """Revoke every key of that name, and count them."""
    return ApiKey.objects.filter(name=name, revoked_at=None).update(revoked_at=timezone.now())
