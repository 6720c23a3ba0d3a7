"""The social graph. Times are milliseconds since 1970."""

from django.db import models

from newsrec_core.byline import Byline


class SocialAccount(models.Model):
    """A reader, an author or a publisher, once they take part in the social graph or in push.

    Other tables name it by number, so that once this row is gone, nothing leads back to a reader.
    """

    number = models.AutoField(primary_key=True)
    id = models.TextField(unique=True)
    name = models.TextField(blank=True, default="", db_default="")
    followers = models.IntegerField(default=0, db_default=0, db_index=True)
    # Whether followers are told what they like, share and follow.
    shares_activity = models.BooleanField(default=True, db_default=True)
    push_off_at = models.BigIntegerField(null=True)  # when they turned notifications off

    def __str__(self) -> str:
        return self.id

    @property
    def byline(self) -> Byline | None:
        return Byline.of(self.id)


class Relation(models.Model):
    reader = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+", db_index=False)
    since = models.BigIntegerField()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["reader", "other"], name="%(class)s_once")]
        indexes = [models.Index(fields=["other", "reader"], name="%(class)s_by_other")]


class Follow(Relation):
    """A reader's follow of an account. Rows commit in order of id, so a job can resume from one."""

    common_likes = models.SmallIntegerField(db_default=0)  # as of the last night

    class Meta(Relation.Meta):
        indexes = [
            *Relation.Meta.indexes,
            models.Index(fields=["reader", "id"], name="follow_by_age"),
        ]


class Block(Relation):
    """A block, which hides each from the other. Their follows stay, for when it is lifted."""


class Mute(Relation):
    """A mute, which hides the other account from the reader."""


class Contact(Relation):
    """The publisher's statement that the reader knows the other account."""


class Unfollow(models.Model):
    """A follow that has ended."""

    reader = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+")
    other = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+")
    since = models.BigIntegerField()
    until = models.BigIntegerField()


class Endorsement(models.Model):
    """A recent like or share, not undone. It is copied from the log, to be joined to follows."""

    reader_id = models.TextField()
    article = models.IntegerField()
    time = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reader_id", "article"], name="endorsement_once")
        ]
        indexes = [models.Index(fields=["article", "time"], name="endorsement_by_article")]


class Suggestion(models.Model):
    """An account that was suggested to a reader, once for each of their visits."""

    reader = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+")
    other = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+")
    time = models.BigIntegerField()
    position = models.SmallIntegerField()  # from 1; 0 if it was dismissed without being shown
    source = models.TextField()
    features = models.JSONField()  # by name, as the ranker saw them
    followed_at = models.BigIntegerField(null=True)
    dismissed_at = models.BigIntegerField(null=True)


class Bookmark(models.Model):
    """The position that a background process has reached in a store that it tails."""

    name = models.TextField(primary_key=True)
    place = models.BigIntegerField()
