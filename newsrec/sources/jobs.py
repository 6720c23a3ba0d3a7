"""The jobs that poll feeds and read web pages."""

from datetime import timedelta

from newsrec.scheduling.job import Job

# They wait on other people's servers, which nothing on the `live` queue may do.
FEEDS = Job(
    "feeds",
    "newsrec.sources.polling.rounds.poll_due",
    "Polls the feeds that are due",
    every=timedelta(minutes=1),
    task="poll_feeds",
)
UNKNOWN_PAGES = Job(
    "unknown_pages",
    "newsrec.sources.web_pages.discovery.read_waiting",
    "Adds the articles of unknown pages that the widget met",
    every=timedelta(minutes=5),
)
READ_AT_ONCE = "newsrec.tasks.read_unknown_pages"  # the task by which a web process starts that job
EARLY_PAGE_CHECKS = Job("page_checks", "newsrec.sources.web_pages.checks.check_early")
PAGE_CHECKS = Job(
    "page_checks",
    "newsrec.sources.web_pages.checks.check_due",
    "Withdraws articles whose pages have gone",
    every=timedelta(minutes=5),
    on_demand=EARLY_PAGE_CHECKS,
)
