"""Records a new reader's first request once their cookie has come back."""

from django.http import HttpRequest

from newsrec.pages import serving
from newsrec.storage import exposure_queue
from newsrec.storage.log.one_reader import article_ids
from newsrec.web.app import reports
from newsrec.web.app.deferred import Deferred
from newsrec.web.app.visit import AppVisit, skip_on_outage
from newsrec.web.app.visitor import Visitor
from newsrec.web.state import site_cache_of
from newsrec.who_to_follow import suggesting


def record(request: HttpRequest, visitor: Visitor) -> bool:
    """Records what was deferred, and returns whether its cookie may now be deleted.

    It may not while a store is out of reach. Overlapping requests may all bring the cookie, and
    recording it again changes nothing.
    """
    if not (reader_id := visitor.profiled_id):
        return True
    deferred = Deferred.sent_with(request, reader_id)
    visit = AppVisit(request, visitor, site_cache_of(request))
    with skip_on_outage():
        for page in filter(None, (deferred.page, deferred.related)):
            visit.site_cache.headline_tests.remember(reader_id, page.items)
        if deferred.page:
            serving.claim_first_page(deferred.page, visit.site_cache)
        if deferred.related:
            exposure_queue.add(deferred.related)
        if (deferred.read or deferred.suggestions) and not visit.has_sql:
            return False
        if deferred.read and article_ids({deferred.read.article}):  # a restore may have dropped it
            article = visit.catalogue.articles.get(deferred.read.article)
            reports.opened(visit, deferred.read, at_wall=bool(article and article.paywalled))
        if deferred.suggestions:
            suggesting.for_reader(visit.reader, deferred.suggestions, visit.site_cache)
        return True
    return False
