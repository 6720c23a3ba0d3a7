"""The stories that a reader follows, and the corrections that they were shown."""

from newsrec.models import ShownNotice, StoryFollow
from newsrec.storage.reader_data import plain_table

PERSONAL_DATA = (
    plain_table(StoryFollow, "stories_followed", "article", "since"),
    plain_table(ShownNotice, "corrections_shown", "article", time="corrected_at"),
)
