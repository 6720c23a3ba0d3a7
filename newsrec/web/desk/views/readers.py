"""One reader: their profile, their interests, and the page that they would get next."""

from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse

from coldstart.groups import groups_of
from newsrec import engine
from newsrec.base import clock
from newsrec.models import ReaderProfile
from newsrec.offline.suggested import by_als, by_rule
from newsrec.pages import readers, subscribers
from newsrec.pages.portraits import reader_interests
from newsrec.rules.visits import recent_visits
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import as_filter, within
from newsrec.web.desk.forms.lookups import ReaderForm
from newsrec.web.desk.rights import Right, bound_to
from newsrec.web.desk.rows import rows_for
from newsrec.web.desk.served_layouts import latest_layouts
from newsrec.web.desk.slates import lines_of
from newsrec.web.state import site_cache_of
from newsrec_core.query import Query

SHOWN = 10


@page(get=Right.SEE_READERS, by_edition=True)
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
    bound, catalogue = bound_to(request), site_cache.snapshot.catalogue
    query = Query(found, now, labels=as_filter(bound))
    slate, _ = engine.recommend(query, treatment.snapshot, treatment.policy)
    reads = engine.context_for(query, treatment.snapshot, treatment.policy).reads
    acts = found.acts[
        np.isin(found.acts["article"], within(bound, found.acts["article"], catalogue))
    ]
    return {
        "reader": found,
        "is_known": bool(profile or len(found.acts) or len(found.served)),
        "profile": profile,
        "subscription": subscribers.profile_of(reader_id),
        "group": next(iter(groups_of(found.profile, site_cache.policy)), None),
        "interests": reader_interests(acts, catalogue, now)["long_term"],
        "reads": rows_for(request, dict.fromkeys(reads.tolist()))[:SHOWN],
        "layout": _last_layout(request, reader_id),
        "lines": lines_of(slate, site_cache),
        "suggested": {
            title: rows_for(request, recommender(query, site_cache)["article"].tolist())
            for title, recommender in (("the SQL rule", by_rule), ("dwell-time ALS", by_als))
        },
    }


def _last_layout(request: HttpRequest, reader_id: str) -> dict[str, Any] | None:
    """Returns the time and the modules of the reader's last layout, if it is a recent one."""
    for served, modules in latest_layouts(request):
        if served.reader_id == reader_id:
            rows = {m.name: rows_for(request, (a.number for a in m.articles)) for m in modules}
            return {"time": served.time, "modules": list(rows.items())}
    return None
