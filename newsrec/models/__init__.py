"""What is kept through Django's ORM."""

from newsrec.models.api_key import ApiKey, Role
from newsrec.models.feed_source import FeedEntry, FeedSource
from newsrec.models.job_run import JobRun
from newsrec.models.reader_profile import ReaderProfile

__all__ = ["ApiKey", "FeedEntry", "FeedSource", "JobRun", "ReaderProfile", "Role"]
