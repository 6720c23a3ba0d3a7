from django.db import models


class AuditEntry(models.Model):
    """One change in the audit trail. It is never edited, and names no reader to be erased."""

    class Via(models.TextChoices):
        DESK = "desk"
        API = "api", "API"
        COMMAND = "command"
        JOB = "job"

    class Kind(models.TextChoices):
        ARTICLE = "article"
        RULE = "rule"
        FEED = "feed"
        JOB = "job"
        MODEL = "model"
        KEY = "key"
        SETTING = "setting"
        PERSON = "person"
        READER = "reader"
        EXPERIMENT = "experiment"

    at = models.DateTimeField("when", auto_now_add=True)
    who = models.TextField(help_text="The name of a person or a key, which outlives them here.")
    via = models.CharField(max_length=10, choices=Via)
    verb = models.CharField("did", max_length=50)
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.TextField(blank=True)
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)

    class Meta:
        verbose_name = "change"
        verbose_name_plural = "audit trail"
        indexes = [models.Index(fields=["kind", "subject", "-id"], name="audit_by_subject")]

    def __str__(self) -> str:
        return f"{self.who} {self.verb} {self.kind} {self.subject}".strip()
