from django.db import models

# The settings that are read for each reader afresh. So a change needs no restart, and they can
# differ between an experiment's arms.
TUNABLE = (
    "aim",
    "hot_like_weight",
    "hot_collection_weight",
    "hot_read_weight",
    "hot_window_hours",
    "group_share",
    "newcomer_reads",
    "personalise",
    "longest_run",
    "fresh_share",
    "fresh_hours",
    "disabled_sources",
    "extra_sources",
    "mail_articles",
    "friends_hours",
    "friends_weight",
    "suggestion_showings",
    "suggestion_rest_days",
    "push_budget",
    "push_friends",
    "push_bar",
    "quiet_from_hour",
    "quiet_until_hour",
)


class Tuning(models.Model):
    """A setting that an admin has changed on the desk. It beats the environment's value."""

    name = models.CharField(max_length=50, primary_key=True)
    text = models.TextField(blank=True)  # as an environment variable would spell it
