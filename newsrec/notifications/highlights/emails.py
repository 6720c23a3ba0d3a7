"""Writes the mail of highlights, and the mail that confirms a subscription."""

from collections.abc import Sequence
from typing import Any

from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from newsrec.articles.mail_cards import mail_card
from newsrec.articles.wording import day, in_words, language_of, marks_of
from newsrec.base.config import config
from newsrec.base.time import as_datetime
from newsrec.mail.links import link_to
from newsrec.mail.messages import compose, compose_text
from newsrec.models import Mailing, Subscription
from newsrec.notifications import languages
from newsrec.notifications.highlights.timing import zone_of
from newsrec.pages.site_cache import SiteCache
from newsrec.text.plain_text import shortened
from newsrec_core.slate import Pick
from ranking.marks import SPONSORED

SUBJECT_LENGTH = 120


def confirmation(subscription: Subscription) -> EmailMessage:
    with translation.override(_language(subscription)):
        words = {
            "site": config().site_name,
            "link": link_to("highlights-confirm", subscription.confirmation_token),
        }
        body = _(
            "To get highlights from %(site)s, at most once a day, confirm within a week:\n\n"
            "%(link)s\n\nIf you didn’t ask for them, there is nothing to do."
        )
        subject = _("Confirm your highlights from %(site)s") % words
        return compose_text(subscription.asked_email, subject, body % words)


def highlights(
    subscription: Subscription, mailing: Mailing, picks: Sequence[Pick], site_cache: SiteCache
) -> EmailMessage:
    leave = link_to("highlights-leave", subscription.token)
    one_click = {
        "List-Unsubscribe": f"<{leave}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    today = as_datetime(mailing.time).astimezone(zone_of(subscription.reader_id))
    with translation.override(_language(subscription)):
        items = [_item(mailing, place, pick, site_cache) for place, pick in enumerate(picks, 1)]
        values = {"site": config(), "today": day(today), "items": items, "leave": leave}
        text, html = (
            render_to_string(f"highlights/mail.{kind}", values) for kind in ("txt", "html")
        )
        lead = next(item for item in items if item["kind"] != "sponsored")
        mail = compose(
            subscription.email, shortened(lead["title"], SUBJECT_LENGTH), text, one_click
        )
    mail.attach_alternative(html, "text/html")
    return mail


def _language(subscription: Subscription) -> str:
    return languages.language_of(subscription.reader_id, subscription.language)


def _item(mailing: Mailing, position: int, pick: Pick, site_cache: SiteCache) -> dict[str, Any]:
    article = site_cache.snapshot.catalogue.articles[pick.article]
    fields = mail_card(site_cache.cards[pick.article], pick.article)
    return fields | {
        "language": language_of(article, fields["title"]),
        "marks": marks_of(article, mailing.time),
        "reason": "" if pick.reason == SPONSORED else in_words(pick.reason, article),
        "link": link_to("highlights-open", mailing.request_id, position),
    }
