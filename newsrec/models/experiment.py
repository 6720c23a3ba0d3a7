"""Experiments and their counts. Times are milliseconds since 1970."""

from django.db import models

from newsrec.base import clock
from newsrec.models.experiment_design import Design


class Experiment(models.Model):
    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        STOPPED = "stopped"
        SHIPPED = "shipped"

    name = models.CharField(max_length=256, unique=True)
    design = models.JSONField()
    state = models.CharField(max_length=10, choices=State)
    version = models.PositiveIntegerField(default=0)
    salt = models.TextField()
    arm_slots = models.JSONField(default=dict)
    layer_salt = models.TextField()
    layer_slots = models.JSONField(default=list)
    started_at = models.BigIntegerField()
    since = models.BigIntegerField()  # when its count began, which a change of arms renews
    ended_at = models.BigIntegerField(null=True)
    paused_arms = models.JSONField(default=dict)  # by name: why, and its results at the time
    shipped_arm = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def plan(self) -> Design:
        return Design.of(self.design)


class ExperimentCount(models.Model):
    """An experiment's running totals. One with no experiment was replaced, and awaits deletion."""

    experiment = models.OneToOneField(Experiment, models.SET_NULL, null=True, related_name="+")
    of_people = models.BooleanField(default=True)  # its units' ids are readers'
    marks = models.JSONField(default=dict)  # by table, the last row that has been counted
    as_of = models.BigIntegerField(null=True)
    moments = models.JSONField(default=dict)  # by arm
    modules = models.JSONField(default=dict)  # by module and arm: moments of its click rate
    history = models.JSONField(default=list)  # the goal's comparisons, at most one an hour
    closed = models.BooleanField(default=False)  # it is final, and its units are deleted


class ExperimentUnit(models.Model):
    count = models.ForeignKey(ExperimentCount, models.CASCADE, related_name="+")
    unit_id = models.TextField()
    arm = models.TextField()
    row = models.BinaryField()
    modules = models.JSONField(default=dict)  # by module: articles served, and clicks

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit_id", "count"], name="unit_once")]


class Unsubscription(models.Model):
    """The record that a reader turned e-mail or push off."""

    MAIL, PUSH = "mail", "push"

    reader_id = models.TextField(db_index=True)
    channel = models.TextField()
    time = models.BigIntegerField()

    @classmethod
    def note(cls, reader_id: str, channel: str) -> None:
        cls.objects.create(reader_id=reader_id, channel=channel, time=clock.now())
