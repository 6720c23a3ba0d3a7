"""What the admin can look at on the desk."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from newsrec.models import ApiKey, JobRun

admin.site.site_header = admin.site.site_title = "newsrec"
admin.site.index_title = "Desk"


class _ReadOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(JobRun)
class JobRunAdmin(_ReadOnly):
    list_display = ("job", "status", "started_at", "finished_at", "outcome")
    list_filter = ("job", "status")


@admin.register(ApiKey)
class ApiKeyAdmin(_ReadOnly):
    list_display = fields = ("name", "role", "created_at", "revoked_at")
