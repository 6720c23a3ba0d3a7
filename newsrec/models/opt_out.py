from django.db import models


class OptOut(models.Model):
    """A reader who chose no profiling. Exports, mail, ALS and the SQL rule leave them out."""

    reader_id = models.TextField(unique=True)
