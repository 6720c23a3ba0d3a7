"""Serves the icon at the address where browsers and feed readers look for one unasked."""

from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from newsrec_core.time import DAY, SECOND


@require_safe
@cache_control(public=True, max_age=DAY // SECOND)
def favicon(request: HttpRequest) -> HttpResponse:
    icon = Path(str(finders.find("newsrec/favicon.ico")))
    return HttpResponse(icon.read_bytes(), content_type="image/x-icon")
