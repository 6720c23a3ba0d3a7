"""Sends an article to every reader as breaking news, unless something would stop it."""

from collections.abc import Sequence

from newsrec.articles import editions
from newsrec.audit.entries import Actor, Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.models import Cause, Trigger
from newsrec.notifications.push import filters
from newsrec.notifications.push.notifications import standing
from newsrec.notifications.push.recipients import every_policy
from newsrec.storage import articles, sql
from newsrec_core.article import Article
from newsrec_core.policy import Policy
from newsrec_core.reader import Profile, Reader
from newsrec_core.rule import Rule

# No rule for a group, a region or a segment covers these two, so one that does covers everyone.
_ANYONE = [Reader("", Profile(subscriber=pays)) for pays in (False, True)]


def send(actor: Actor, article_id: str, *, dry_run: bool = False) -> bool:
    """Sends an article. Returns False if it or a copy was sent, and raises if it wouldn't go."""
    document = standing(article_id, actor.editions)
    editions.require_own(actor.editions, document)
    article, now = articles.facts(document), clock.now()
    if sent_before([article]):
        return False
    if reason := obstacle(article, every_policy(), now):
        raise UserError(f"It wasn't sent. {reason}")
    if dry_run:
        return False
    trigger = {"kind": Cause.BREAKING, "article": article.number, "time": now}
    with sql.transacting():
        _, new = Trigger.objects.get_or_create(trigger, key=f"{Cause.BREAKING}:{article.number}")
        if new:
            actor.did("sent as breaking news", Kind.ARTICLE, article.id)
    return new


def sent_before(offered: Sequence[Article]) -> set[int]:
    """Returns the numbers of those that have gone, or whose twin or copy has: a reader gets one."""
    copy_sets = {
        f"{Cause.BREAKING}:{number}": each.copy_of or each.number
        for each in articles.with_copies(article.id for article in offered)
        for number in (each.number, *each.twins)
    }
    keys = sql.among(Trigger.objects.values_list("key", flat=True), "key", copy_sets)
    sent = {copy_sets[key] for key in keys if key}
    return {each.number for each in offered if (each.copy_of or each.number) in sent}


def obstacle(article: Article, policies: Sequence[Policy], now: int) -> str | None:
    """Returns why the article would reach nobody under `every_policy`, or None if it would go."""
    if reason := filters.why_not_news(article, now):
        return reason
    exclusions = filters.exclusions_of(article, policies[0])
    excluding = [filters.excluding(reader, exclusions, now) for reader in _ANYONE]
    if all(excluding):
        names = dict.fromkeys(f"“{rule.name}”" for rules in excluding for rule in rules)
        return f"An editor's rule excludes it: {', '.join(names)}."
    if not any(each.push_budget for each in policies):
        return "Notifications are off, since NEWSREC_PUSH_BUDGET is 0."
    if not policies[0].push_window_hours:
        return "Notifications are off, since NEWSREC_PUSH_WINDOW_HOURS is 0."
    return None


def narrowing(article: Article, policy: Policy, now: int) -> list[Rule]:
    """Returns the rules that keep the article from some readers' notifications."""

    def acts(rule: Rule) -> bool:
        scope = rule.scope
        is_for_push = scope.includes(
            scope.groups, next(iter(scope.regions), None), filters.LIST, filters.SURFACE
        )
        return is_for_push and rule.is_live_at(now)

    return list(filter(acts, filters.exclusions_of(article, policy).rules))
