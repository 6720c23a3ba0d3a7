"""Every job, with what it is for and the task that starts it.

It names jobs and imports none, so that a web process doesn't load what only they need.
"""

from dataclasses import dataclass
from datetime import timedelta

from newsrec.celery import SCHEDULE


@dataclass(frozen=True)
class Duty:
    job: str
    task: str
    purpose: str

    @property
    def interval(self) -> timedelta | None:
        """None for once a night."""
        schedule = SCHEDULE[self.task]["schedule"]
        return schedule if isinstance(schedule, timedelta) else None


ROSTER = {
    job: Duty(job, f"newsrec.tasks.{task}", purpose)
    for job, task, purpose in (
        ("hot", "refresh_hot", "Works out hot values"),
        ("feeds", "poll_feeds", "Polls the feeds that are due"),
        ("related_turn", "refresh_related", "Analyses new articles, and relates them"),
        ("pacing", "pace", "Counts must-know stories’ reach, and paces them"),
        ("experiments", "count_experiments", "Counts experiments, and minds their guards"),
        ("rollups", "roll_up", "Sums up the log for the desk’s charts"),
        ("model", "train_model", "Trains the ranker, once there are enough new clicks"),
        ("sql_rule", "run_sql_rule", "Runs the SQL rule, and stores its lists"),
        ("highlights", "send_highlights", "Sends the e-mail highlights that are due"),
        ("trends", "refresh_trends", "Finds trending topics and stories"),
        ("graph_changes", "merge_follows", "Merges the day’s follows into the triangles"),
        ("related", "nightly", "Waits for related lists to catch up"),
        ("portraits", "nightly", "Draws articles’ and readers’ portraits"),
        ("groups", "nightly", "Finds each group’s favourites"),
        ("als", "nightly", "Trains ALS on dwell times, and stores its lists"),
        ("lists", "nightly", "Stores lists, for when ranking fails"),
        ("graph", "nightly", "Computes who to follow, for every reader"),
        ("follow_model", "nightly", "Trains the ranker of who to follow"),
        ("social_tidying", "nightly", "Deletes old notifications and suggestions"),
        ("coverage", "nightly", "Measures how widely the day’s pages were spread"),
        ("retention", "nightly", "Deletes what has been kept for long enough"),
    )
}
