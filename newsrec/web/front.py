"""The front page. In the demo it has the two lists; on a real site it points to the API."""

import uuid
from typing import Any, Literal

import orjson
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from newsrec.actions import events
from newsrec.actions.pages import PageRequest, next_page
from newsrec.config import config
from newsrec.live import worker

COOKIE = "newsrec_reader"


@require_safe
@never_cache
def front_page(request: HttpRequest) -> HttpResponse:
    if not config().demo:
        return render(request, "newsrec/running.html")
    reader_id = request.get_signed_cookie(COOKIE, None) or f"visitor-{uuid.uuid4().hex}"
    lists = {"For you": _cards(reader_id, "recommended"), "Hot": _cards(reader_id, "hot")}
    response = render(request, "newsrec/front.html", {"lists": lists})
    response.set_signed_cookie(COOKIE, reader_id, httponly=True, samesite="Lax")
    return response


@require_POST
def act(request: HttpRequest) -> HttpResponse:
    if not config().demo:
        raise Http404
    reader_id = request.get_signed_cookie(COOKIE, None)
    kind = next((kind for kind in ("read", "like") if kind in request.POST), "")
    article_id = request.POST.get(kind)
    if not reader_id or article_id not in worker.mirror.snapshot.catalogue.number_of:
        return HttpResponseBadRequest("Open the front page first.", content_type="text/plain")
    kinds = dict.fromkeys(("read", kind))
    events.record([{"reader_id": reader_id, "article_id": article_id, "type": k} for k in kinds])
    return redirect("front")


def _cards(reader_id: str, name: Literal["recommended", "hot"]) -> list[dict[str, Any]]:
    """Only a look, so that what changes the lists is the visitor's clicks and not their reloads."""
    mirror = worker.mirror
    page = next_page(PageRequest(reader_id, name, peek=True), mirror)
    articles = mirror.snapshot.catalogue.articles
    cards = [
        mirror.cards[pick.article].json({"reason": pick.reason.about(articles[pick.article])})
        for pick in page.slate.picks
    ]
    return list(orjson.loads(orjson.dumps(cards)))
