"""One reader: their profile, their interests, and the page that they would get next."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from coldstart.groups import groups_of
from newsrec import engine
from newsrec.base import clock
from newsrec.models import ReaderProfile
from newsrec.offline.suggested import by_als, by_rule
from newsrec.pages import readers
from newsrec.pages.portraits import reader_interests
from newsrec.rules.visits import recent_visits
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.forms.lookups import ReaderForm
from newsrec.web.desk.rights import Right
from newsrec.web.desk.rows import rows_for
from newsrec.web.desk.slates import lines_of
from newsrec.web.state import site_cache_of
from newsrec_core.query import Query

SHOWN = 10


@page(get=Right.SEE_READERS)
def reader(request: HttpRequest) -> HttpResponse:
    form, now = ReaderForm(request.GET or None), clock.now()
    if form.is_valid():
        about = _about(request, form.cleaned_data["reader"], now)
        return show(request, "reader", "Readers", form=form, **about)
    latest = [visit.query.reader.id for visit in recent_visits(SHOWN, now)]
    return show(request, "reader", "Readers", form=form, latest=latest)


def _about(request: HttpRequest, reader_id: str, now: int) -> dict[str, Any]:
    site_cache = site_cache_of(request)
    treatment = site_cache.treatment(reader_id)
    [found] = readers.current([reader_id], treatment.policy)
    profile = ReaderProfile.objects.filter(id=reader_id).first()
    query = Query(found, now)
    slate, _ = engine.recommend(query, treatment.snapshot, treatment.policy)
    reads = engine.context_for(query, treatment.snapshot, treatment.policy).reads
    return {
        "reader": found,
        "is_known": bool(profile or len(found.acts) or len(found.served)),
        "profile": profile,
        "group": next(iter(groups_of(found.profile, site_cache.policy)), None),
        "interests": reader_interests(found.acts, site_cache.snapshot.catalogue, now)["long_term"],
        "reads": rows_for(list(dict.fromkeys(reads.tolist()))[:SHOWN], site_cache, now),
        "lines": lines_of(slate, site_cache),
        "suggested": {
            title: rows_for(recommender(query, site_cache)["article"].tolist(), site_cache, now)
            for title, recommender in (("the SQL rule", by_rule), ("dwell-time ALS", by_als))
        },
    }
