"""A reader for whom the site holds all that a page might have to look up."""

from newsrec.base import clock
from newsrec.models import Cause
from newsrec.notifications.push import budget, recipients
from newsrec.notifications.push.candidates import NotificationCandidate
from newsrec.social import accounts
from newsrec.storage import articles
from newsrec_core.time import MINUTE
from tests.web.app.readers import Reader


def regular_reader(site, pass_time, configure):
    """Has a long history, a followed story's new piece, a notification and a correction due."""
    configure(remembered_reads=2)
    site.stock(80, category="City")
    site.stock(1, "story", story="inquiry")
    ann = Reader()
    ann.press(ann.read("story000"), "Follow story")
    for id in ("a000", "a001", "a002"):
        ann.read(id)
    pass_time(MINUTE)
    site.publish("a000", category="City", correction="Six, not nine.")
    site.stock(1, "sequel", story="inquiry")
    notify(ann.id, "a003")
    return ann


def notify(reader_id, article_id):
    """Puts breaking news in a reader's inbox, as a worker does."""
    number, article = accounts.enrolled(reader_id).number, articles.get(article_id)["number"]
    news = NotificationCandidate(number, Cause.BREAKING, f"article {article}", article, None, (), 1)
    budget.admit([news], recipients.load([number]), clock.now(), wide=False)
