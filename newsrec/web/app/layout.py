"""Renders a page with its masthead, its menus and any corrections that are due."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from newsrec.base.config import config
from newsrec.base.errors import StoreDown
from newsrec.base.time import as_datetime
from newsrec.web.app import labels
from newsrec.web.app.notices import claim_alerts
from newsrec.web.app.unread import unread_count
from newsrec.web.app.visit import AppVisit, skip_on_outage
from newsrec.web.cookies import cookie_name

SECTIONS_IN_MENU = 10


class _Site(NamedTuple):
    site_name: str
    demo: bool


def render_page(
    visit: AppVisit, template: str, context: Mapping[str, Any], status: int = 200
) -> HttpResponse:
    """Returns a page whose main part is rendered for this request."""
    given = {"site": config(), "visitor": visit.visitor, **context}
    main = render_to_string(f"newsrec/{template}", given, visit.request)
    is_partial = bool(visit.refresh) and not visit.has_sql
    return HttpResponse(framed(visit, context["title"], main, is_partial=is_partial), status=status)


def framed(
    visit: AppVisit,
    title: str,
    main: SafeString,
    *,
    head: str = "",
    section: Hashable = None,
    is_partial: bool = False,
) -> SafeString:
    """Returns a whole page. It `is_partial` if an outage has left something out of `main`."""
    request, visitor, site = visit.request, visit.visitor, config()
    alerts, unread, is_whole = [], 0, not visitor.is_unchecked
    if visitor.reader_id and not visitor.is_new:
        is_whole = False
        with skip_on_outage(), suppress(StoreDown):  # which every page would otherwise log
            if not visit.refresh or visit.refresh.takes_notes:
                alerts = claim_alerts(visit)
            unread = unread_count(visit) if visitor.profiling else 0
            is_whole = True
    notes = {"alerts": alerts, "messages": [] if visit.refresh else get_messages(request)}
    shared = {
        "site": _Site(site.site_name, site.demo),
        "visitor": visitor.kind,
        "is_signed_in": bool(visitor.account) or visitor.is_unchecked,
        "languages": tuple(settings.LANGUAGES),  # each under its own name, so not translated
        "today": as_datetime(visit.now).date(),
        "route": request.resolver_match and request.resolver_match.url_name,
        "menu": labels.sections(visit.catalogue, visit.now, SECTIONS_IN_MENU, visit.languages),
        "section": section,
        "is_answer": request.method == "POST",
        "is_partial": bool(visit.refresh) and (is_partial or not is_whole),
        "owner_cookie": cookie_name("owner") if visitor.reader_id else "",
        "awaits_cookie": bool(visit.deferred),
    }
    own = {
        "title": title,
        "head": head,
        "main": main,
        "notes": render_to_string("newsrec/parts/notes.html", notes) if any(notes.values()) else "",
        "unread": str(unread or ""),
        "owner": visitor.owner,
        "csrf_token": visit.csrf_token if visitor.profiling else "",
        "back": quote(request.get_full_path(), safe=""),
    }
    return visit.renderer.render("base.html", shared, own)
