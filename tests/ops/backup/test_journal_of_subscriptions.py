"""Mail, push and sessions that were ended stay so, when a backup from before is restored."""

import pytest

from newsrec.accounts import reader_accounts
from newsrec.audit.entries import COMMAND_LINE
from newsrec.models import AccountSession, PushSubscription, Subscription, Webhook
from newsrec.notifications.highlights import subscriptions
from newsrec.notifications.push import notifications
from tests.notifications.push.receivers import Browser


def confirm(reader_id, email):
    subscriptions.confirm(subscriptions.subscribe(reader_id, email, 7, ["en"]).confirmation_token)


def allow_push(reader_id, name):
    browser = Browser(f"https://push.example/{name}").subscription
    notifications.subscribe(reader_id, browser["endpoint"], **browser["keys"], asked_in=["en"])


@pytest.mark.slow
def test_addresses_browsers_webhooks_passwords_and_sessions(site, backups):
    for id in ("stays", "leaves", "returns", "moves"):
        confirm(id, f"{id}@example.com")
        allow_push(id, id)
        notifications.put_webhook(COMMAND_LINE, id, f"https://cms.example/{id}")
    ann, bob = (
        reader_accounts.create(f"{id}@example.com", "leaked", id, None) for id in ("ann", "bob")
    )
    at_home, at_the_library = (reader_accounts.sign_in(ann, None) for _ in range(2))
    reader_accounts.sign_in(bob, None)
    backup = backups.make()

    for id in ("leaves", "returns"):
        subscriptions.unsubscribe(id)
        notifications.unsubscribe(id)
    confirm("returns", "returns@example.com")
    allow_push("returns", "returns")
    confirm("moves", "elsewhere@example.com")
    allow_push("another reader", "moves")
    notifications.delete_webhook(COMMAND_LINE, "leaves")
    notifications.put_webhook(COMMAND_LINE, "moves", "https://new.example/")
    reader_accounts.sign_out(ann, at_the_library)
    reader_accounts.set_password(bob, "a new password")
    [journal] = backup.parent.glob("*.journal")
    assert "example.com" not in journal.read_text()

    backups.restore(backup)
    assert {each.reader_id for each in Subscription.objects.all()} == {"stays", "returns"}
    assert {each.reader.id for each in PushSubscription.objects.all()} == {"stays", "returns"}
    hosts = {"stays": "cms.example", "returns": "cms.example", "moves": "new.example"}
    assert dict(Webhook.objects.values_list("name", "host")) == hosts
    assert [each.key for each in AccountSession.objects.all()] == [at_home]
    assert reader_accounts.authenticate("ann@example.com", "leaked")
    assert not reader_accounts.authenticate("bob@example.com", "leaked")
