"""Makes and revokes API keys."""

import secrets
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from newsrec.actions.audit import COMMAND_LINE, Actor, Kind
from newsrec.models import ApiKey


@transaction.atomic
def create(name: str, role: str, actor: Actor = COMMAND_LINE, **public: Any) -> str:
    """A public key also takes its `origins`, `rate_limit` and `visitor_rate_limit`."""
    key = f"nr_{secrets.token_urlsafe(32)}"
    ApiKey.objects.create(name=name, role=role, digest=ApiKey.digest_of(key), **public)
    actor.did("created", Kind.KEY, name, after={"role": role, **public})
    return key


def revoke(name: str) -> int:
    """Revoke every key of that name, and count them."""
    return revoke_all(COMMAND_LINE, ApiKey.objects.filter(name=name))


@transaction.atomic
def revoke_all(actor: Actor, keys: QuerySet[ApiKey]) -> int:
    working = keys.filter(revoked_at=None)
    for key in working:
        actor.did("revoked", Kind.KEY, key.name, {"works": True}, {"works": False})
    return working.update(revoked_at=timezone.now())
