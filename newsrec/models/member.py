from django.conf import settings
from django.db import models


class Member(models.Model):
    """A user's role on the desk. A superuser needs no such row, and may do everything."""

    class Role(models.TextChoices):
        VIEWER = "viewer"
        EDITOR = "editor"
        ADMIN = "admin"

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    role = models.CharField(max_length=10, choices=Role)
    sees_readers = models.BooleanField(default=False)
    editions = models.JSONField(
        default=list, blank=True, help_text="The only ones that they work on, if any."
    )
