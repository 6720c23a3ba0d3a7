from django.db import models

from newsrec_core.reader import Profile


class ReaderProfile(models.Model):
    """What the publisher says of a reader. A reader needs none to be served."""

    id = models.TextField(primary_key=True)
    age = models.PositiveSmallIntegerField(null=True, blank=True)
    gender = models.TextField(null=True, blank=True)
    region = models.TextField(null=True, blank=True)
    email = models.TextField(null=True, blank=True)
    segment = models.TextField(null=True, blank=True)
    timezone = models.TextField(null=True, blank=True)

    def __str__(self) -> str:
        return self.id

    def for_engine(self) -> Profile:
        return Profile(self.age, self.gender, self.region)


class ProfileChange(models.Model):
    """When a reader's profile, choices or follows last changed, in case Redis loses that."""

    reader_id = models.TextField(primary_key=True)
    time = models.BigIntegerField(db_index=True)
