"""The Django models. Django finds only those that are imported here."""

from newsrec.models import rollups
from newsrec.models.account import Account, AccountSession
from newsrec.models.api_key import ApiKey, Role
from newsrec.models.audit_entry import AuditEntry
from newsrec.models.experiment import Experiment, ExperimentCount, ExperimentUnit, Unsubscription
from newsrec.models.feed_address import FeedAddress
from newsrec.models.feed_source import FeedEntry, FeedSource
from newsrec.models.headlines import HeadlineCount, HeadlineReader, HeadlineTest
from newsrec.models.highlights import Mailing, Subscription
from newsrec.models.job_run import JobRun
from newsrec.models.journal import JournalEntry
from newsrec.models.member import Member
from newsrec.models.opt_out import HashedOptOut, OptOut
from newsrec.models.past_receipt import PastReceipt
from newsrec.models.push import (
    Cause,
    Delivery,
    Held,
    Notification,
    PushSubscription,
    Trigger,
    Webhook,
)
from newsrec.models.reader_choice import ReaderChoice
from newsrec.models.reader_profile import Lapse, ProfileChange, ReaderProfile
from newsrec.models.shown_notice import ShownNotice
from newsrec.models.site_archive import ArchivePage, ArchivePost, ArchiveSitemap, SiteArchive
from newsrec.models.social import (
    Block,
    Bookmark,
    Contact,
    Endorsement,
    Follow,
    Mute,
    Relation,
    SocialAccount,
    Suggestion,
    Unfollow,
)
from newsrec.models.stored_rule import Pacing, StoredRule
from newsrec.models.story_follow import StoryFollow
from newsrec.models.tuning import Tuning
from newsrec.models.upload import Upload
from newsrec.models.weekly import WeeklyMailing, WeeklyRecipient
