"""Checks of what a site holds and of how its jobs went: the desk's alarms, and a few more."""

from collections.abc import Iterator

from newsrec.base import clock
from newsrec.models import ApiKey
from newsrec.ops.doctor.findings import Finding, Level, ok, warning
from newsrec.policy.rule_cache import tuned_policy
from newsrec.storage import articles
from newsrec.web.desk.alarms import Kind, alarms
from newsrec_core.time import HOUR

# Each alarm's check, level and fix.
_MEANINGS: dict[Kind, tuple[str, Level, str]] = {
    "silence": ("events", "warning", "Send them to POST /api/v1/events, or `newsrec import` them."),
    "stream": ("stream", "fault", "Look for the stream's errors in the site's log."),
    "failed": ("jobs", "fault", "Mend the cause, and run it again with `newsrec job NAME`."),
    "paused": ("jobs", "warning", "Resume them on the desk's page of jobs."),
    "late": ("jobs", "fault", "Check the scheduler and workers. `newsrec job NAME` runs one now."),
    "feeds": ("feeds", "warning", "`newsrec feed list` says why. Correct or remove them."),
    "mail": ("mail", "fault", "Check NEWSREC_MAIL_URL, NEWSREC_MAIL_FROM and the server's quota."),
    "webhooks": ("webhooks", "warning", "Check the receiver, and the webhook's address."),
    "store": ("stores", "fault", "Run `newsrec doctor` again."),
}


def examine(*, at_work: bool) -> Iterator[Finding]:
    """Checks articles, keys and alarms. Lateness counts only `at_work`: running, past start-up."""
    now = clock.now()
    yield _articles(now)
    if not ApiKey.objects.filter(revoked_at=None).exists():
        fix = "newsrec key create NAME --role server"
        yield warning("keys", "There is no key, so nothing can use the API.", fix)
    for alarm in alarms(now):
        check, level, fix = _MEANINGS[alarm.kind]
        if at_work or alarm.kind not in ("stream", "late"):
            yield Finding(check, level, f"{alarm.heading} {alarm.detail}", fix)


def _articles(now: int) -> Finding:
    count = articles.collection().estimated_document_count()
    fix = "`newsrec import articles FILE`, `newsrec feed add URL`, or PUT /api/v1/articles/ID."
    if not count:
        return warning("articles", "There are none, so every page is empty.", fix)
    hours = tuned_policy().hot_window_hours
    if not next(articles.fresh(range(now - round(hours * HOUR), now + 1), None, 1), None):
        message = f"None is from the last {hours:g} hours, so the hot list is empty."
        return warning("articles", message, fix)
    return ok("articles", f"There are {count:,}, and some are recent.")
