"""The number of notifications that a reader hasn't seen, for the bell on every page."""

from functools import partial

import orjson

from newsrec.notifications.push import inbox
from newsrec.notifications.push.filters import why_not_news
from newsrec.storage.reader_cache import ReaderCache
from newsrec.web.app.visit import AppVisit
from newsrec_core.time import MINUTE

# The cache isn't told of all that hides a notification, such as a friend's new privacy.
RECOUNTED_AFTER = MINUTE


def unread_count(visit: AppVisit) -> int:
    if not visit.records.has_unseen:
        return 0
    reader_id, policy = visit.visitor.reader_id or "", visit.site_cache.policy.version

    def count() -> bytes:
        articles = [item.notification.article for item in inbox.of(reader_id, seen_at=None)]
        return orjson.dumps([visit.now, policy, articles])

    def is_current(kept: bytes) -> bool:
        time, its_policy, _ = orjson.loads(kept)
        return bool(visit.now < time + RECOUNTED_AFTER and its_policy == policy)

    kept = ReaderCache(reader_id).get("unread", partial(visit.with_sql, count), is_current)
    articles = map(visit.catalogue.articles.get, orjson.loads(kept)[-1])
    return sum(not (article and why_not_news(article, visit.now)) for article in articles)
