"""A notification as a request to a browser's push service, or to a webhook."""

import hmac
import secrets
from base64 import b64decode, b64encode

import orjson
from django.utils import translation

from newsrec.base import browser_ids
from newsrec.base.config import config
from newsrec.base.translations import language_for
from newsrec.fetcher.fetch import Request
from newsrec.models import Cause, PushSubscription, Webhook
from newsrec.notifications.push import web_push
from newsrec.notifications.push.inbox import InboxItem
from newsrec_core.time import SECOND

_SECRET_PREFIX = "whsec_"


def for_browser(item: InboxItem, to: PushSubscription, now: int) -> Request:
    language = to.language or language_for(item.recipient.languages)
    with translation.override(language):
        message = {
            "title": item.title or config().site_name,
            "body": item.text,
            "lang": language,
            "dir": _direction(item),
            "tag": str(item.notification.pk),  # so that a retry replaces what it repeats
            "url": _link(item),
        }
    if len(orjson.dumps(message)) > web_push.MOST_BYTES:
        message["url"] = config().address
    return web_push.request(to, message, item.notification.kind == Cause.BREAKING, now)


def for_webhook(item: InboxItem, to: Webhook, now: int) -> Request:
    """Builds a request that is signed as Standard Webhooks specifies. A retry has the same id."""
    with translation.override(language_for(item.recipient.languages)):
        fields = item.fields()
    data = {"to": item.recipient.id, **fields}
    body = orjson.dumps({"type": "notification.created", "timestamp": fields["time"], "data": data})
    id, seconds = f"msg_{item.notification.pk}", now // SECOND
    key = b64decode(to.secret.removeprefix(_SECRET_PREFIX))
    signature = hmac.digest(key, f"{id}.{seconds}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": str(seconds),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    return Request(to.url, headers, body)


def new_secret() -> str:
    return _SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


def _direction(item: InboxItem) -> str:
    """Returns the one direction that a browser takes, or "auto" if headline and text differ."""
    own = "rtl" if translation.get_language_bidi() else "ltr"
    return own if item.direction == own else "auto"


def _link(item: InboxItem) -> str:
    site, article = config().address, item.article
    if item.recipient.id.startswith(browser_ids.APP):
        return f"{site}notifications/{item.notification.pk}"
    return (article.get("url") or f"{site}articles/{article['number']}") if article else site
