from django.db import models


class OptOut(models.Model):
    """A reader who chose no profiling. Exports, mail, ALS and the SQL rule leave them out."""

    reader_id = models.TextField(unique=True)


class HashedOptOut(models.Model):
    """An opt-out from the journal, by a reader whom the restored backup didn't know.

    It becomes an `OptOut` once an id with this hash is asked about.
    """

    digest = models.TextField(primary_key=True)
