from django.conf import settings
from django.db import models


class Upload(models.Model):
    """A file of articles that waits for its editor to confirm the import."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    name = models.TextField()
    content = models.BinaryField()
    timezone = models.TextField()
    encoding = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
