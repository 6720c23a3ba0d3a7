"""An article's card as a mail shows it."""

from urllib.parse import urljoin

from newsrec.articles.cards import EXCERPT_LENGTH, Card
from newsrec.base.config import config
from newsrec.mail.links import link_to
from newsrec.storage.mongo import Document
from newsrec.text.plain_text import one_line, shortened


def mail_card(card: Card, number: int) -> Document:
    """Returns a card's fields, with absolute addresses and with texts of one short line.

    An article with no summary has the start of its body, unless that is behind a paywall. One with
    no address has that of its page in the app.
    """
    fields, origin = card.fields(), config().origin
    in_app = link_to("article", number) if config().app and not fields["url"] else None
    return fields | {
        "title": one_line(fields["title"]),
        "summary": shortened(one_line(fields["summary"] or card.excerpt), EXCERPT_LENGTH),
        "url": urljoin(origin, fields["url"]) if fields["url"] else in_app,
        "image_url": fields["image_url"] and urljoin(origin, fields["image_url"]),
    }
