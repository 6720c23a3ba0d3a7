"""What is kept through Django's ORM."""

from newsrec.models import rollups
from newsrec.models.account import Account
from newsrec.models.api_key import ApiKey, Role
from newsrec.models.audit_entry import AuditEntry
from newsrec.models.feed_source import FeedEntry, FeedSource
from newsrec.models.highlights import Mailing, Subscription
from newsrec.models.job_run import JobRun
from newsrec.models.member import Member
from newsrec.models.opt_out import OptOut
from newsrec.models.reader_choice import ReaderChoice
from newsrec.models.reader_profile import ReaderProfile
from newsrec.models.shown_notice import ShownNotice
from newsrec.models.stored_rule import Pacing, StoredRule
from newsrec.models.story_follow import StoryFollow
from newsrec.models.tuning import Tuning
from newsrec.models.upload import Upload

__all__ = [
    "Account",
    "ApiKey",
    "AuditEntry",
    "FeedEntry",
    "FeedSource",
    "JobRun",
    "Mailing",
    "Member",
    "OptOut",
    "Pacing",
    "ReaderChoice",
    "ReaderProfile",
    "Role",
    "ShownNotice",
    "StoredRule",
    "StoryFollow",
    "Subscription",
    "Tuning",
    "Upload",
    "rollups",
]
