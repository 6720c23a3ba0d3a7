"""A reader with profiling off can still stop notifications, and nothing else is recorded."""

import pytest

from newsrec.models import Notification, PushSubscription, SocialAccount
from tests.notifications.push.receivers import Browser
from tests.notifications.push.workers import like
from tests.social.people import follow
from tests.web.app.readers import Reader


@pytest.fixture
def ann(site):
    """She had a notification and a subscribed browser, which now sends Global Privacy Control."""
    ann, browser = Reader(), Browser("https://push.example/1").subscription
    ann.open("/notifications")
    ann.post("/notifications/push", endpoint=browser["endpoint"], **browser["keys"])
    follow(site, f"{ann.id}>b1", f"{ann.id}>b2")
    like(site, *site.stock(1), "b1", "b2")
    ann.client.defaults["HTTP_SEC_GPC"] = "1"
    return ann


@pytest.mark.slow
def test_she_stops_push_to_this_device_and_then_all_notifications(ann):
    assert PushSubscription.objects.exists()
    page = ann.press(ann.open("/notifications"), "Stop notifying this device")
    assert not PushSubscription.objects.exists() and "this device" not in page.text
    for _ in range(2):
        assert "Turn notifications off" not in ann.press(page, "Turn notifications off").text
    assert ann.post("/notifications", notifications="on").status == 403
    assert SocialAccount.objects.get(id=ann.id).push_off_at


def test_what_she_sees_and_opens_is_not_recorded(ann):
    assert ann.open(ann.open("/notifications").link("a000")).texts("h1") == ["a000"]
    assert Notification.objects.values_list("seen_at", "opened_at").get() == (None, None)
