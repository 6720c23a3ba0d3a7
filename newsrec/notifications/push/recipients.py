"""The readers whom notifications are for: their time zone, consent, policy and languages."""

from collections.abc import Iterable
from datetime import datetime, time
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import orjson

from newsrec.base.config import config
from newsrec.notifications.highlights.timing import next_at
from newsrec.policy.registry import ExperimentRegistry
from newsrec.policy.rule_cache import RuleCache
from newsrec.storage import sql
from newsrec.text.language.tags import base_languages
from newsrec_core.policy import Policy
from newsrec_core.time import SECOND

_rule_cache = RuleCache()
_latest_registry = ExperimentRegistry()


class Recipient(NamedTuple):
    id: str
    zone: str | None
    willing: bool  # they have turned off neither notifications nor profiling
    policy: Policy
    languages: tuple[str, ...]  # those that they chose

    def midnight(self, now: int) -> int:
        """Returns when their day began, in the site's time zone if theirs isn't known."""
        return _midnight(self.zone or config().time_zone, now)

    def quiet_until(self, now: int) -> int | None:
        """Returns when their quiet hours end, or None if outside them or their zone is unknown."""
        hours = self.policy.quiet_from_hour, self.policy.quiet_until_hour
        return _quiet_until(self.zone, now, *hours) if self.zone else None


def site_policy() -> Policy:
    """Returns the site's policy, with the editors' rules as they are now."""
    _rule_cache.refresh()
    return _rule_cache.policy


def every_policy() -> list[Policy]:
    """Returns the site's policy and each arm's, for decisions made before readers are known."""
    return _registry().policies(site_policy())


def load(numbers: Iterable[int]) -> dict[int, Recipient]:
    policy, registry = site_policy(), _registry()
    found = sql.rows(f"""
        SELECT a.number, a.id, p.timezone, a.push_off_at IS NULL AND o.reader_id IS NULL,
            CAST(p.languages AS TEXT)
        FROM newsrec_socialaccount a
        LEFT JOIN newsrec_readerprofile p ON p.id = a.id
        LEFT JOIN newsrec_optout o ON o.reader_id = a.id
        WHERE a.number IN {sql.listed(set(numbers))}""")
    return {
        number: Recipient(id, zone, bool(on), registry.place(id, policy).policy, _languages(chosen))
        for number, id, zone, on, chosen in found
    }


def _languages(stored: str | None) -> tuple[str, ...]:
    return base_languages(orjson.loads(stored)) if stored else ()


def _registry() -> ExperimentRegistry:
    global _latest_registry
    _latest_registry = _latest_registry.refreshed()
    return _latest_registry


@lru_cache(1024)
def _midnight(zone: str, now: int) -> int:
    local = datetime.fromtimestamp(now / SECOND, ZoneInfo(zone))
    return round(datetime.combine(local.date(), time(), local.tzinfo).timestamp()) * SECOND


@lru_cache(1024)
def _quiet_until(zone: str, now: int, start: int, end: int) -> int | None:
    hour = datetime.fromtimestamp(now / SECOND, ZoneInfo(zone)).hour
    return next_at(end, ZoneInfo(zone), now) if (hour - start) % 24 < (end - start) % 24 else None
