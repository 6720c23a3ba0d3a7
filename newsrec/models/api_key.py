from hashlib import sha256

from django.db import models


class Role(models.TextChoices):
    SERVER = "server"
    EDITOR = "editor"  # can do all that a server can


class ApiKey(models.Model):
    """The key itself is shown once and never stored."""

    name = models.CharField(max_length=100)
    role = models.CharField(max_length=20, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(key: str) -> str:
        return sha256(key.encode()).hexdigest()
