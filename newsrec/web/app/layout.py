"""Renders a page with its masthead, its menus and any corrections that are due."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render

from newsrec.base.config import config
from newsrec.base.time import as_datetime
from newsrec.notifications.push import inbox
from newsrec.web.app import labels
from newsrec.web.app.notices import claim_alerts
from newsrec.web.app.visit import AppVisit, skip_on_outage
from newsrec.web.cookies import cookie_name

SECTIONS_IN_MENU = 10


def render_page(
    visit: AppVisit, template: str, context: Mapping[str, Any], status: int = 200
) -> HttpResponse:
    alerts, unread = [], 0
    if visit.visitor.reader_id and visit.has_sql:
        with skip_on_outage():
            if not visit.refresh or visit.refresh.takes_notes:
                alerts = claim_alerts(visit)
            if reader_id := visit.visitor.profiled_id:
                unread = len(inbox.of(reader_id, seen_at=None))
    surroundings = {
        "site": config(),
        "visitor": visit.visitor,
        "languages": settings.LANGUAGES,  # each under its own name, so not translated
        "today": as_datetime(visit.now),
        "menu": labels.sections(visit.catalogue, visit.now, SECTIONS_IN_MENU, visit.languages),
        "alerts": alerts,
        "is_refresh": bool(visit.refresh),
        "is_partial": visit.refresh and not visit.has_sql,
        "unread": unread,
        "owner_cookie": cookie_name("owner"),
        "awaits_cookie": bool(visit.deferred),
    }
    return render(visit.request, f"newsrec/{template}", {**surroundings, **context}, status=status)
