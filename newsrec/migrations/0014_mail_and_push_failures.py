from typing import Any

from django.db import migrations, models
from django.utils.crypto import salted_hmac


def keep_links_working(apps: Any, schema_editor: Any) -> None:
    """One token served both of a subscription's links, and its mails didn't record it."""
    subscriptions = apps.get_model("newsrec", "Subscription").objects
    mailings = apps.get_model("newsrec", "Mailing").objects
    subscriptions.update(asked_email=models.F("email"), confirmation_token=models.F("token"))
    for each in subscriptions.exclude(confirmed_at=None).iterator():
        hashed = salted_hmac("highlights", each.email, algorithm="sha256").hexdigest()[:32]
        theirs = mailings.filter(reader_id=each.reader_id, time__gte=each.confirmed_at)
        theirs.update(token=each.token, address_hash=hashed)


def _text(model: str, name: str, db_index: bool = True) -> migrations.AddField:
    field = models.TextField(default="", db_index=db_index)
    return migrations.AddField(model, name, field, preserve_default=False)


def _time(model: str, name: str) -> migrations.AddField:
    return migrations.AddField(model, name, models.BigIntegerField(null=True))


class Migration(migrations.Migration):
    dependencies = [("newsrec", "0013_journal")]

    operations = [
        _text("subscription", "asked_email", db_index=False),
        _text("subscription", "confirmation_token"),
        _time("subscription", "bounced_at"),
        _time("subscription", "retry_until"),
        _text("mailing", "token"),
        _text("mailing", "address_hash"),
        _time("pushsubscription", "refused_at"),
        _time("webhook", "failing_since"),
        _time("webhook", "paused_until"),
        _time("webhook", "disabled_at"),
        migrations.RunPython(keep_links_working, migrations.RunPython.noop),
    ]
