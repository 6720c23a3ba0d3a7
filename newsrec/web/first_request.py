"""Records a new reader's first request once their cookie has come back."""

from django.http import HttpRequest

from newsrec.actions import pages, related_pages, who_to_follow
from newsrec.live import worker
from newsrec.storage.log.one_reader import article_ids
from newsrec.web import reports
from newsrec.web.deferred import Deferred
from newsrec.web.visit import Visit, dispensable
from newsrec.web.visitor import Visitor


def record(request: HttpRequest, visitor: Visitor) -> bool:
    """Records what was deferred, and returns whether its cookie may now be deleted.

    It may not while a store is out of reach. Overlapping requests may all bring the cookie, and
    recording it again changes nothing.
    """
    if not (reader_id := visitor.profiled_id):
        return True
    deferred = Deferred.sent_with(request, reader_id)
    visit = Visit(request, visitor, worker.mirror)
    with dispensable():
        if deferred.page:
            pages.claim_first_page(deferred.page, visit.mirror)
        if deferred.related:
            related_pages.queue(deferred.related)
        if (deferred.read or deferred.suggestions) and not visit.has_sql:
            return False
        if deferred.read and article_ids({deferred.read.article}):  # a restore may have dropped it
            reports.opened(visit, deferred.read)
        if deferred.suggestions:
            who_to_follow.for_reader(visit.reader, deferred.suggestions, visit.mirror)
        return True
    return False
