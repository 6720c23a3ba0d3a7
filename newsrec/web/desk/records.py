"""The audit trail and jobs' runs: lists that can be searched and read, and never changed."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import URLPattern
from unfold.admin import ModelAdmin

from newsrec.models import AuditEntry, JobRun
from newsrec.scheduling.status import seconds_of
from newsrec.web.desk.audit_trail import entries_for
from newsrec.web.desk.differences import differences
from newsrec.web.desk.rights import Right, rights_of
from newsrec.web.desk.rows import numbers_in
from newsrec.web.desk.site import desk
from newsrec.web.desk.templatetags.desk import duration, exactly

FIELDS_IN_LIST = 4


class _Record(ModelAdmin):  # type: ignore[misc]
    actions = None
    ordering = ("-id",)
    list_per_page = 50
    show_full_result_count = False
    needs = frozenset([Right.LOOK, Right.ALL_EDITIONS])

    def get_urls(self) -> list[URLPattern]:
        reading = ("_changelist", "_change")
        return [url for url in super().get_urls() if (url.name or "").endswith(reading)]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.needs <= rights_of(request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


@admin.register(JobRun, site=desk)
class JobRuns(_Record):
    list_display = fields = ("job", "started", "status", "took", "outcome")
    list_filter = ("job", "status")

    @admin.display(description="started", ordering="started_at")
    def started(self, run: JobRun) -> str:
        return exactly(run.started_at)

    @admin.display(description="took")
    def took(self, run: JobRun) -> str:
        return duration(seconds_of(run))


@admin.register(AuditEntry, site=desk)
class AuditTrail(_Record):
    list_display = ("what", "when", "who", "via", "in_short")
    fields = ("when", "who", "via", "what", "in_full")
    list_filter = ("kind", "via", "at")
    search_fields = ("who", "subject", "verb")
    needs = frozenset([Right.LOOK])

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return entries_for(request, super().get_queryset(request))

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        """Returns an entry that the user may read, even one too old to be on their list."""
        asked = AuditEntry.objects.filter(pk__in=numbers_in([object_id]))
        return entries_for(request, asked).first()

    @admin.display(description="when", ordering="at")
    def when(self, entry: AuditEntry) -> str:
        return exactly(entry.at)

    @admin.display(description="what")
    def what(self, entry: AuditEntry) -> str:
        return f"{entry.verb} {entry.kind} {entry.subject}"

    @admin.display(description="before and after")
    def in_short(self, entry: AuditEntry) -> str:
        found = differences(entry.before, entry.after, 80)
        context = {"differences": found[:FIELDS_IN_LIST], "more": len(found[FIELDS_IN_LIST:])}
        return render_to_string("desk/parts/differences.html", context)

    @admin.display(description="before and after")
    def in_full(self, entry: AuditEntry) -> str:
        found = differences(entry.before, entry.after, None)
        return render_to_string("desk/parts/differences.html", {"differences": found})
