from hashlib import sha256

from django.db import models

RATE_LIMIT = 6000  # of a public key; others have none unless given one
VISITOR_RATE_LIMIT = 120
HIGHEST_RATE_LIMIT = 10**9


class Role(models.TextChoices):
    SERVER = "server"
    EDITOR = "editor"  # can do all that a server can
    ADMIN = "admin"  # can also ship an experiment's settings and model
    PUBLIC = "public"  # stands in a page's source, and opens only the widget's routes


class ApiKey(models.Model):
    """An API key, of which only a digest is stored. Only a public key has origins and visitors."""

    name = models.CharField(max_length=100)
    role = models.CharField(max_length=20, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    origins = models.JSONField(default=list, blank=True, help_text="As browsers send them.")
    editions = models.JSONField(
        default=list, blank=True, help_text="The only ones that it is for, if any."
    )
    rate_limit = models.PositiveIntegerField(
        null=True, blank=True, help_text="Requests a minute, from all visitors together."
    )
    visitor_rate_limit = models.PositiveIntegerField(
        null=True, blank=True, help_text="Requests a minute, from one address."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(key: str) -> str:
        return sha256(key.encode()).hexdigest()
