from django.db import models

# The settings that only the engine reads, so that a change needs no restart.
TUNABLE = (
    "group_share",
    "newcomer_reads",
    "longest_run",
    "fresh_share",
    "fresh_hours",
    "disabled_sources",
)


class Tuning(models.Model):
    """A setting that an admin has changed on the desk. It beats the environment's value."""

    name = models.CharField(max_length=50, primary_key=True)
    text = models.TextField(blank=True)  # as an environment variable would spell it
