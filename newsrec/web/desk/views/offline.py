"""The view of what is recommended away from the page: the SQL rule, ALS and e-mail."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime
from newsrec.models import Mailing, Subscription
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.scheduling.status import job_statuses
from newsrec.storage import reader_lists
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.rights import Right
from newsrec.web.state import site_cache_of
from newsrec_core.time import DAY


@page(get=Right.LOOK)
def offline(request: HttpRequest) -> HttpResponse:
    now = clock.now()
    runs = {status.job.name: status for status in job_statuses(as_datetime(now))}
    recommenders: dict[str, Any] = {
        name: {
            "status": runs[name],
            "lists": lists.count(),
            "on": name in site_cache_of(request).policy.extra_sources,
        }
        for name, lists in reader_lists.BY_NAME.items()
    }
    mail = {
        "status": runs["highlights"],
        "confirmed": Subscription.objects.exclude(confirmed_at=None).count(),
        "waiting": Subscription.objects.filter(confirmed_at=None, bounced_at=None).count(),
        "bounced": Subscription.objects.exclude(bounced_at=None).count(),
        "sent": Mailing.objects.filter(time__gt=now - DAY).count(),
    }
    try:
        sql = SqlRule.read().sql
    except UserError as error:
        sql = str(error)
    return show(request, "offline", "Away from the page", mail=mail, sql=sql, **recommenders)
