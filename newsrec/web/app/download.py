"""Gathers all that the site holds on a reader, for them to download."""

from typing import Any

from newsrec.accounts import readers
from newsrec.pages.portraits import reader_interests
from newsrec.web.app.visit import AppVisit

FORMAT = 1


def everything(visit: AppVisit) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "reader_id": visit.visitor.reader_id,
        "profiling": visit.visitor.profiling,
        "portrait": reader_interests(visit.history.acts, visit.catalogue, visit.now),
        **dict(sorted(readers.download(visit.reader.id).items())),
    }
