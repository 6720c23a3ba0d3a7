"""The jobs that store the SQL rule's and ALS's lists."""

from datetime import timedelta

from newsrec.scheduling.job import Job

SQL_RULE = Job(
    "sql_rule",
    "newsrec.offline.sql_rule.stored_lists.RuleLists",
    "Runs the SQL rule, and stores its lists",
    every=timedelta(hours=1),
    task="run_sql_rule",
    by_reader=True,
)
ALS = Job(
    "als",
    "newsrec.offline.als.on_site.train",
    "Trains ALS on dwell times, and stores its lists",
    night_order=50,
)
