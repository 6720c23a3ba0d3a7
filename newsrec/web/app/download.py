"""Gathers all that the site holds on a reader, for them to download."""

from typing import Any

from newsrec.accounts import social_data
from newsrec.accounts.readers import FIELDS
from newsrec.base.time import format_time
from newsrec.models import ReaderProfile, ShownNotice, StoryFollow, Subscription, Unsubscription
from newsrec.pages.portraits import reader_interests
from newsrec.storage import exposure_queue
from newsrec.storage.log import one_reader, relevances
from newsrec.web.app.visit import AppVisit

FORMAT = 1


def everything(visit: AppVisit) -> dict[str, Any]:
    reader, account = visit.reader, visit.visitor.account
    exposure_queue.drain()  # so that the last second's pages are in the log too
    follows = StoryFollow.objects.filter(reader_id=reader.id).values_list("article", "since")
    shown = ShownNotice.objects.filter(reader_id=reader.id).values_list("article", "corrected_at")
    left = Unsubscription.objects.filter(reader_id=reader.id).values_list("channel", "time")
    ids = one_reader.article_ids({article for article, _ in (*follows, *shown)})
    return {
        "format": FORMAT,
        "reader_id": visit.visitor.reader_id,
        "account": account and {"email": account.email, "last_sign_in": account.last_login},
        "profiling": visit.visitor.profiling,
        "profile": ReaderProfile.objects.filter(id=reader.id).values(*FIELDS).first(),
        "choices": [choice._asdict() for choice in reader.profile.choices],
        "portrait": reader_interests(visit.history.acts, visit.catalogue, visit.now),
        "stories_followed": [{"article_id": ids[n], "since": format_time(at)} for n, at in follows],
        "corrections_shown": [{"article_id": ids[n], "time": format_time(at)} for n, at in shown],
        "highlights": Subscription.objects.filter(reader_id=reader.id)
        .values("email", "asked_email", "hour", "language")
        .first(),
        "unsubscribed": [{"from": channel, "time": format_time(at)} for channel, at in left],
        "social": social_data.download(reader.id),
        "relevances": relevances.of_readers([reader.id]).drop("reader_id").to_dicts(),
        "events": one_reader.events_of(reader.id),
        "pages_served": one_reader.pages_of(reader.id),
    }
