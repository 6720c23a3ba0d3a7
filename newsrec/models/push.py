"""Notifications, from trigger to delivery. Times are milliseconds since 1970."""

from django.db import models

from newsrec.models.social import SocialAccount


class Cause(models.TextChoices):
    LIKED = "liked", "Friends liked or shared an article"
    FOLLOWED = "followed", "Friends followed an account"
    PUBLISHED = "published", "A followed account published"
    LIVE = "live", "A followed account went live"
    STORY = "story", "A followed story moved"
    BREAKING = "breaking", "Breaking news"


class Trigger(models.Model):
    """Something that may be worth a notification. It commits with the change that caused it."""

    kind = models.TextField(choices=Cause)
    article = models.IntegerField(null=True)
    account = models.ForeignKey(SocialAccount, models.CASCADE, null=True, related_name="+")
    actor = models.ForeignKey(SocialAccount, models.CASCADE, null=True, related_name="+")
    time = models.BigIntegerField()
    key = models.TextField(null=True, unique=True)  # for one that must come only once
    waiting = models.BooleanField(default=True)  # to be fanned out

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(waiting=True), name="cue_waiting"),
            models.Index(fields=["kind", "time"], name="cue_by_kind"),
        ]


class Offered(models.Model):
    reader = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+", db_index=False)
    kind = models.TextField(choices=Cause)
    subject = models.TextField()  # what it is about; a reader hears of each once
    article = models.IntegerField(null=True)
    account = models.IntegerField(null=True)  # a number, which may have outlived its account
    context = models.JSONField()  # the numbers of the followed accounts that it is about
    worth = models.FloatField()  # from 0 to 1
    time = models.BigIntegerField()

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["reader", "subject"], name="%(class)s_once")]


class Notification(Offered):
    """A notification that the reader's budget let through, at `time`."""

    seen_at = models.BigIntegerField(null=True)
    opened_at = models.BigIntegerField(null=True)

    class Meta(Offered.Meta):
        indexes = [models.Index(fields=["reader", "time"], name="notification_by_reader")]


class Held(Offered):
    """A notification held for its reader's quiet hours. It is judged at `time`, when they end."""

    class Meta(Offered.Meta):
        indexes = [models.Index(fields=["time"], name="held_by_time")]


class PushSubscription(models.Model):
    """A browser that has asked for Web Push."""

    reader = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+")
    endpoint = models.TextField(unique=True)
    host = models.TextField()
    p256dh = models.TextField()
    auth = models.TextField()
    language = models.TextField()  # of its wording; empty to follow the reader's profile
    asked_in = models.JSONField(default=list, blank=True)  # base languages, which choose articles
    editions = models.JSONField(default=list, blank=True)  # the only ones that it hears of, if any
    since = models.BigIntegerField()
    refused_at = models.BigIntegerField(null=True)  # if the latest answer refused our signature


class Webhook(models.Model):
    """An address of the publisher's that gets every reader's notifications."""

    name = models.TextField(unique=True)
    url = models.TextField()
    host = models.TextField()
    secret = models.TextField()
    failure = models.TextField(blank=True)  # of the latest attempt, if it failed
    failing_since = models.BigIntegerField(null=True)  # with no success after it
    paused_until = models.BigIntegerField(null=True)  # since it answered that it is overloaded
    disabled_at = models.BigIntegerField(null=True)  # it gets nothing until it is set again


class Delivery(models.Model):
    """A notification on its way to one browser or one webhook. It is deleted once it is over."""

    notification = models.ForeignKey(Notification, models.CASCADE, related_name="+")
    subscription = models.ForeignKey(PushSubscription, models.CASCADE, null=True, related_name="+")
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="+")
    host = models.TextField()
    wide = models.BooleanField()  # part of a mass send, which waits for other deliveries
    due_at = models.BigIntegerField()
    attempts = models.SmallIntegerField(db_default=0)

    class Meta:
        indexes = [models.Index(fields=["host", "wide", "due_at"], name="delivery_in_turn")]
