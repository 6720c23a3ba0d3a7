"""The views that list the ranker's models, and roll one back."""

from heapq import nlargest
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.storage import rankers
from newsrec.storage.mongo import Document
from newsrec.training import rollback
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.rights import Right, actor_of

MODELS_SHOWN = 30
FEATURES_SHOWN = 10


@page(get=Right.LOOK)
def listing(request: HttpRequest) -> HttpResponse:
    serving = rankers.serving_version()
    records = rankers.records()
    shown = [r for place, r in enumerate(records) if place < MODELS_SHOWN or r["_id"] == serving]
    reports = [_report(record, serving) for record in shown]
    return show(request, "models", "Models", reports=reports, serving=serving)


@page(post=Right.ADMINISTER)
def roll_back(request: HttpRequest, number: int) -> HttpResponse:
    serving = rollback.roll_back(actor_of(request), number)
    now = f"Model {serving}" if serving else "The weighted score"
    messages.success(request, f"Model {number} was rolled back. {now} serves.")
    return redirect("admin:models")


def _report(record: Document, serving: int | None) -> dict[str, Any]:
    status = "replaced" if record["status"] == rankers.LIVE else record["status"]
    reliance = record["reliance"]
    return record | {
        "version": record["_id"],
        "status": "serving" if record["_id"] == serving else status,
        "leans_on": [
            (name, reliance[name]) for name in nlargest(FEATURES_SHOWN, reliance, reliance.get)
        ],
    }
