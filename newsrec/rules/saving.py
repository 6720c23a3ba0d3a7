"""Saves and deletes editors' rules. Web processes pick a change up within a second."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from newsrec.articles import editions
from newsrec.articles.editing import NEW, VersionConflict
from newsrec.audit.entries import Actor, Kind
from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.time import format_time
from newsrec.models import Pacing, StoredRule
from newsrec.policy.groups import typical_members
from newsrec.policy.rule_cache import unended
from newsrec.storage.log.stretches import end_of_log
from newsrec.storage.signal_feed import LogMark
from newsrec_core.time import MINUTE

MOST = 200  # that haven't ended, since each costs every page a little
_JUST_NOW = MINUTE  # by which a caller's clock and its request may lag

# A change to one of these makes another audience or another story, so its count starts again.
_COUNTED = ("action", "articles", "access", "starts_at", "subscriber", *StoredRule.SCOPE)


def check(rule: StoredRule) -> None:
    """Validates a rule, and raises ValidationError with each fault under its field."""
    rule.full_clean(validate_unique=False)
    known = typical_members(policy())
    if unknown := [group for group in rule.groups if group.casefold() not in known]:
        choices = "; ".join(known)
        raise ValidationError({"groups": f"There is no group {unknown[0]}. There are: {choices}."})
    now = clock.now()
    if rule.action == "must_know":
        check_end(rule, now)
    if rule.state(now) != "ended" and unended(now).exclude(name=rule.name).count() >= MOST:
        raise ValidationError(f"Up to {MOST} rules can be live or scheduled. End or delete one.")


def check_end(rule: StoredRule, now: int) -> None:
    """Refuses an end that has passed, unless the rule had it before, or is being ended now."""
    if rule.ends_at is None or rule.ends_at > now:
        return
    stored = StoredRule.objects.filter(name=rule.name).first()
    if not stored or (rule.ends_at != stored.ends_at and rule.ends_at < now - _JUST_NOW):
        raise ValidationError({"ends_at": "This has passed, so the rule would do nothing."})


def save(actor: Actor, rule: StoredRule, version: int | None = None) -> bool:
    """Saves a rule by name, if the stored one is at this version. Returns whether it is new.

    A rule that names no edition gets the actor's.
    """
    check(rule)
    rule.editions = editions.chosen(actor.editions, rule.editions)
    log_end = end_of_log()
    with transaction.atomic():
        stored = StoredRule.objects.select_for_update().filter(name=rule.name).first()
        if stored and not editions.may_change(actor.editions, stored.editions):
            raise PermissionDenied("That name is taken by a rule outside your editions.")
        if version not in (None, stored.version if stored else NEW):
            raise VersionConflict
        before, after = written_fields(stored) if stored else {}, written_fields(rule)
        if stored and before == after:
            rule.pk = stored.pk
            rule.refresh_from_db()
            return False
        rule.saved_at, rule.saved_by = clock.now(), actor.name
        if stored:
            rule.pk, rule.version = stored.pk, stored.version + 1
        rule.save()
        _restart_count(rule, log_end, any(before.get(n) != after.get(n) for n in _COUNTED))
        actor.did("edited" if stored else "added", Kind.RULE, rule.name, before, after)
    return stored is None


@transaction.atomic
def delete(actor: Actor, name: str) -> bool:
    """Deletes a rule, and returns whether there was one."""
    rule = editions.rows_within(actor.editions, StoredRule.objects.filter(name=name)).first()
    if rule is None:
        return False
    actor.did("deleted", Kind.RULE, name, before=written_fields(rule))
    rule.delete()
    return True


def written_fields(rule: StoredRule) -> dict[str, Any]:
    """Returns a rule's fields that have a value, spelled as in the API."""
    given = {name: getattr(rule, name) for name in StoredRule.WRITTEN}
    return {
        name: format_time(value) if name.endswith("_at") else value
        for name, value in given.items()
        if value not in (None, "", [])
    }


def _restart_count(rule: StoredRule, log_end: LogMark, is_another: bool) -> None:
    """Restarts a must-know rule's count if need be. A finished one has missed part of the log."""
    counts = Pacing.objects.filter(rule=rule)
    if rule.state(rule.saved_at) != "ended":
        counts.filter(finished=True).delete()
    if is_another:
        counts.delete()
    if rule.action == "must_know" and not counts.exists():
        since = max(rule.saved_at, rule.period[0])
        Pacing.objects.create(rule=rule, since=since, **log_end._asdict())
