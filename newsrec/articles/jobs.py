"""The job that indexes imported archives."""

from datetime import timedelta

from newsrec.scheduling.job import Job

INDEX = Job(
    "index",
    "newsrec.articles.backlog.catch_up",
    "Indexes an imported archive for search and copies",
    every=timedelta(minutes=1),
    task="index_archive",
)
