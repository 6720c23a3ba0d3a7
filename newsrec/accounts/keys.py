"""Makes, limits and revokes API keys."""

import secrets
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from newsrec.articles import editions
from newsrec.audit.entries import COMMAND_LINE, Actor, Kind
from newsrec.base.errors import UserError
from newsrec.journal import notes as journal
from newsrec.models import ApiKey, Role
from newsrec.models.api_key import HIGHEST_RATE_LIMIT, RATE_LIMIT, VISITOR_RATE_LIMIT

PREFIX = "nr_"


@transaction.atomic
def create(name: str, role: str, actor: Actor = COMMAND_LINE, **fields: Any) -> str:
    """Returns a new key. `fields` are its `editions`, its `limits` and a public key's `origins`."""
    if role != Role.PUBLIC:
        actor.require_sees_readers("Making a key that can read any reader")
    if bound := editions.chosen(actor.editions, fields.pop("editions", None)):
        fields["editions"] = bound
    key = PREFIX + secrets.token_urlsafe(32)
    ApiKey.objects.create(name=name, role=role, digest=ApiKey.digest_of(key), **fields)
    actor.did("created", Kind.KEY, name, after={"role": role, **fields})
    return key


def signing_secret(key: ApiKey) -> str:
    """Returns the secret with which a CMS signs its webhooks in a key's name. It isn't stored."""
    return salted_hmac("newsrec.keys.signing", key.digest, algorithm="sha256").hexdigest()


@transaction.atomic
def public_key_for(secret: ApiKey, origin: str, actor: Actor) -> str:
    """Returns the public key that goes with a secret key at an origin, and makes it the first time.

    It is derived, so that it can be given again though only its digest is stored. It has the
    secret key's name and editions, and is revoked with it.
    """
    key = _derived(secret, origin)
    fields = {"role": Role.PUBLIC, "origins": [origin], **limits(Role.PUBLIC, None)}
    if secret.editions:
        fields["editions"] = secret.editions
    stored, is_new = ApiKey.objects.get_or_create(
        digest=ApiKey.digest_of(key), defaults={"name": secret.name, **fields}
    )
    if stored.revoked_at:
        raise UserError(f"The widget's key for {origin} has been revoked. Connect with a new key.")
    if is_new:
        actor.did("created", Kind.KEY, secret.name, after=fields)
    return key


def _derived(secret: ApiKey, origin: str) -> str:
    derived = salted_hmac("newsrec.keys.public", f"{secret.digest} {origin}", algorithm="sha256")
    return PREFIX + derived.hexdigest()[:43]


def limits(role: str, in_all: int | None, for_one: int | None = None) -> dict[str, int | None]:
    """Returns a key's limits in requests a minute. None is no limit, or a public key's default."""
    least = 2 if role == Role.PUBLIC else 1
    if in_all is not None and not least <= in_all <= HIGHEST_RATE_LIMIT:
        raise UserError(f"The --rate-limit must be from {least} to {HIGHEST_RATE_LIMIT:,}.")
    if role == Role.PUBLIC:
        in_all = in_all or RATE_LIMIT
        if for_one is None:
            for_one = min(max(in_all // 10, 1), VISITOR_RATE_LIMIT)
        if not 1 <= for_one < in_all:
            raise UserError(
                f"The --visitor-rate-limit must be at least 1, and lower than {in_all}."
            )
    elif for_one is not None:
        raise UserError("Only a key with --role public has visitors to limit.")
    return {"rate_limit": in_all, "visitor_rate_limit": for_one}


@transaction.atomic
def limit(actor: Actor, keys: QuerySet[ApiKey], in_all: int | None, for_one: int | None) -> None:
    """Sets both rate limits as for a new key, so one that is None goes back to its default."""
    keys = editions.rows_within(actor.editions, keys)
    any_public = any(key.role == Role.PUBLIC for key in keys)
    for key in keys:
        is_spared = any_public and key.role != Role.PUBLIC
        after = limits(key.role, in_all, None if is_spared else for_one)
        before = {name: getattr(key, name) for name in after}
        ApiKey.objects.filter(pk=key.pk).update(**after)
        actor.did("changed", Kind.KEY, key.name, before, after)


def revoke(name: str) -> int:
    """Revokes every key of that name, and returns how many there were."""
    return revoke_all(COMMAND_LINE, ApiKey.objects.filter(name=name))


@transaction.atomic
def revoke_all(actor: Actor, keys: QuerySet[ApiKey]) -> int:
    """Revokes keys and the public ones made from them, and returns how many there were."""
    keys = editions.rows_within(actor.editions, keys)
    digests = [key.digest for key in keys]
    digests += (
        ApiKey.digest_of(_derived(secret, origin))
        for secret in keys.exclude(role=Role.PUBLIC)
        for public in ApiKey.objects.filter(name=secret.name, role=Role.PUBLIC)
        for origin in public.origins
    )
    working = ApiKey.objects.filter(digest__in=digests, revoked_at=None)
    for key in working:
        actor.did("revoked", Kind.KEY, key.name, {"works": True}, {"works": False})
    journal.keys_revoked(working)
    return working.update(revoked_at=timezone.now())
