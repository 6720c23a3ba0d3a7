"""Web Push and webhooks, against receivers on loopback."""

import threading

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from standardwebhooks import Webhook as Verifier

from newsrec.base import clock
from newsrec.base.config import Config, config
from newsrec.fetcher.errors import StatusError
from newsrec.models import AuditEntry, Delivery, PushSubscription
from newsrec.notifications.push import outcomes, web_push
from newsrec.notifications.push.contact import public_contact
from newsrec.ops.doctor import delivery as doctor
from newsrec.web.desk.alarms import alarms
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.articles.titles import bound_to
from tests.notifications.push.receivers import CURVE, Browser, decoded, encoded, verified_claims
from tests.notifications.push.workers import deliver, like, settle
from tests.social.people import follow, relate, set_up
from tests.support.web_server import Reply, Server, redirect, running


@pytest.fixture
def receiver(site, configure):
    configure(fetch_private_networks="127.0.0.1")
    follow(site, "a>b1", "a>b2")
    site.publish("tram", title="电车回来了", url="https://news.example/tram")
    with running(Server()) as server:
        yield server


def subscribe(site, endpoint, **more):
    browser = Browser(endpoint)
    answer = site.http.post("/readers/a/push-subscriptions", json=browser.subscription | more)
    answer.raise_for_status()
    return browser


def add_webhook(site, url, name="cms"):
    return site.http.put(f"/webhooks/{name}", json={"url": url}).raise_for_status().json()["secret"]


def notify(site):
    like(site, "tram", "b1", "b2")
    deliver()


def notify_again(site, article):
    """Breaking news, which clears the budget's bar."""
    site.publish(article)
    site.http.post("/breaking", json={"article_id": article}).raise_for_status()
    settle()
    Delivery.objects.exclude(notification__reader__id="a").delete()
    deliver()


def webhook(site):
    return site.get("/webhooks")["items"][0]


def levels():
    return [finding.level for finding in doctor.examine(config())]


def test_the_encryption_gives_the_example_of_rfc_8291():
    sender = int.from_bytes(decoded("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"))
    body = web_push.encrypted(
        b"When I grow up, I want to be a watermelon",
        "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4",
        "BTBZMqHH6r4Tts7J_aSIgg",
        ec.derive_private_key(sender, CURVE),
        decoded("DGv6ra1nlYgDCS1FRnbzlw"),
    )
    assert encoded(body) == (
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmY"
        "WAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexS"
        "gSxsj_Qulcy4a-fN"
    )


def test_a_browser_gets_a_signed_message_that_only_it_can_read(site, receiver, configure):
    configure(public_url="https://news.example")
    browser = subscribe(site, receiver.serve("/push/1", Reply(status=201)))
    notify(site)
    [visit] = receiver.visits
    message = browser.read(visit.body)
    assert (message["title"], message["url"]) == ("电车回来了", "https://news.example/tram")
    assert (visit.headers["Content-Encoding"], visit.headers["TTL"]) == ("aes128gcm", "21600")
    claims = verified_claims(visit.headers["Authorization"], site.get("/push-key")["key"])
    assert (claims["aud"], claims["sub"]) == (receiver.url, "https://news.example")
    assert 0 < claims["exp"] * 1000 - clock.now() < DAY
    assert not Delivery.objects.exists()


def test_a_webhook_is_signed_and_retried_under_one_id_until_it_answers(site, receiver, pass_time):
    secret = add_webhook(site, receiver.serve("/hook", Reply(status=500)))
    assert add_webhook(site, receiver.url + "/hook") == secret
    notify(site)
    assert site.get("/webhooks")["items"][0]["failure"] == "answered with status 500"
    receiver.serve("/hook", Reply(status=429, headers={"Retry-After": "100"}))
    for wait, visits in ((0, 1), (6000, 2), (MINUTE, 2), (MINUTE, 3), (HOUR, 3)):
        pass_time(wait)
        deliver()
        assert len(receiver.visits) == visits
        if visits == 2:
            receiver.serve("/hook", Reply(status=204))
    events = [Verifier(secret).verify(visit.body, dict(visit.headers)) for visit in receiver.visits]
    assert len({visit.headers["webhook-id"] for visit in receiver.visits}) == 1
    data = events[-1]["data"]
    assert (data["to"], data["article_id"], data["context"]) == ("a", "tram", ["b1", "b2"])
    assert site.get("/webhooks")["items"][0]["failure"] is None


def test_retries_end_and_a_subscription_that_is_gone_is_dropped(site, receiver, pass_time):
    subscribe(site, receiver.serve("/gone", Reply(status=410)))
    subscribe(site, receiver.serve("/down", Reply(status=503)))
    notify(site)
    for wait in outcomes.RETRIES:
        pass_time(wait)
        deliver()
    assert (receiver.paths.count("/gone"), receiver.paths.count("/down")) == (1, 7)
    assert (PushSubscription.objects.get().endpoint[-5:], Delivery.objects.count()) == ("/down", 0)


@pytest.mark.parametrize(
    ("settings_", "contact"),
    [
        ({"public_url": "https://News.example:8443/recs"}, "https://news.example"),
        ({"public_url": "http://zeitung.bücher.example"}, "https://zeitung.xn--bcher-kva.example"),
        ({"public_url": "https://a.example", "mail_from": "B <b@b.example>"}, "mailto:b@b.example"),
        ({"public_url": "https://a.example", "mail_from": "b@web.local"}, "https://a.example"),
        ({"public_url": "https://192.0.2.1", "mail_from": "nobody"}, None),
        ({"public_url": "https://[2001:db8::1]"}, None),
        ({"public_url": "https://news.localhost"}, None),
        ({}, None),
    ],
)
def test_the_contact_has_a_public_domain_name(settings_, contact):
    assert public_contact(Config(**settings_)) == contact


def test_doctor_fails_while_apple_would_refuse_the_contact(site, configure):
    assert levels() == ["ok"]
    configure(public_url="https://news.internal")
    assert levels() == ["warning"]
    subscribe(site, "https://push.example/1")
    assert levels() == ["fault"]
    configure(mail_from="recs@news.example")
    assert levels() == ["ok"]


def test_a_refused_signature_is_a_fault_and_the_message_goes_once_that_is_mended(
    site, receiver, configure, pass_time
):
    configure(public_url="https://news.example")
    subscribe(site, receiver.serve("/push", Reply('{"reason": "BadJwtToken"}', status=403)))
    notify(site)
    assert levels() == ["ok", "fault"]
    receiver.serve("/push", Reply(status=201))
    pass_time(MINUTE)
    deliver()
    assert (len(receiver.visits), Delivery.objects.count(), levels()) == (2, 0, ["ok"])


def test_a_webhook_that_answers_410_is_disabled_until_it_is_put_again(site, receiver, pass_time):
    secret = add_webhook(site, receiver.serve("/hook", Reply(status=500)))
    notify(site)
    receiver.serve("/hook", Reply(status=410))
    notify_again(site, "flood")
    assert (webhook(site)["disabled"], Delivery.objects.count()) == (True, 0)
    assert AuditEntry.objects.get(verb="disabled").subject == "webhook cms"
    [alarm] = [each for each in alarms(clock.now()) if each.kind == "webhooks"]
    assert alarm.heading == "The webhook cms is disabled."
    assert "status 410. PUT /api/v1/webhooks/cms enables it" in alarm.detail
    pass_time(DAY)
    receiver.visits.clear()
    notify_again(site, "fire")
    assert (receiver.visits, webhook(site)["failure"]) == ([], "answered with status 410")
    assert add_webhook(site, receiver.serve("/hook", Reply())) == secret
    notify_again(site, "storm")
    assert (len(receiver.visits), webhook(site)["disabled"]) == (1, False)


def test_any_2xx_is_a_delivery_whatever_its_body(site, receiver):
    add_webhook(site, receiver.serve("/hook", Reply("ok", headers={"Content-Encoding": "gzip"})))
    notify(site)
    assert (Delivery.objects.count(), webhook(site)["failure"]) == (0, None)


def test_a_410_from_a_webhooks_former_address_disables_nothing(site, receiver, pass_time):
    add_webhook(site, receiver.serve("/old", Reply(status=410)))
    like(site, "tram", "b1", "b2")
    under_way = Delivery.objects.select_related("webhook").get()
    add_webhook(site, receiver.serve("/new", Reply()))
    outcomes.settle(under_way, StatusError(410, None), clock.now())
    pass_time(MINUTE)
    deliver()
    assert (receiver.paths, webhook(site)["disabled"]) == (["/new"], False)


@pytest.mark.parametrize(
    ("reply", "at_once"),
    [
        (Reply(status=429), False),
        (Reply(status=502), False),
        (Reply(status=504), False),
        (Reply(status=503, headers={"Retry-After": "50"}), False),
        (Reply(status=500), True),
    ],
)
def test_an_overloaded_webhook_gets_a_pause(site, receiver, monkeypatch, pass_time, reply, at_once):
    add_webhook(site, receiver.serve("/hook", reply))
    like(site, "tram", "b1", "b2")
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    deliver()
    receiver.serve("/hook", Reply())
    Delivery.objects.update(due_at=now)  # as another notification's would be
    deliver()
    assert len(receiver.visits) == 1 + at_once
    pass_time(MINUTE)
    deliver()
    assert (len(receiver.visits), Delivery.objects.count()) == (2, 0)


@pytest.mark.slow
def test_a_webhook_is_retried_for_most_of_a_day_and_disabled_after_five(site, receiver, pass_time):
    def retry():
        while waiting := Delivery.objects.first():
            pass_time(waiting.due_at - clock.now())
            deliver()

    add_webhook(site, receiver.serve("/hook", Reply(status=404)))
    started = clock.now()
    notify(site)
    retry()
    assert (len(receiver.visits), clock.now() - started > 21 * HOUR) == (9, True)
    pass_time(outcomes.DISABLED_AFTER)
    notify_again(site, "flood")
    assert not webhook(site)["disabled"]
    retry()
    assert webhook(site)["disabled"]


@pytest.mark.parametrize(
    "change",
    [
        lambda site: site.send(("a", "tram", "read")),
        lambda site: site.http.delete("/articles/tram"),
        lambda site: relate(site, "blocks", "b1>a"),
        lambda site: set_up(site, "a", notifications=False),
        lambda site: site.http.delete("/readers/a/push-subscriptions"),
        lambda site: site.http.delete("/readers/a"),
    ],
)
def test_what_changes_before_a_delivery_stops_it(site, receiver, change):
    subscribe(site, receiver.serve("/push", Reply(status=201)))
    like(site, "tram", "b1", "b2")
    assert Delivery.objects.count() == 1
    change(site)
    deliver()
    assert (receiver.visits, Delivery.objects.count()) == ([], 0)


def test_the_fetchers_guards_hold(site, receiver, configure, pass_time):
    add_webhook(site, receiver.serve("/hook", redirect(receiver.serve("/elsewhere", "ok"))))
    notify(site)
    configure(fetch_private_networks="")
    pass_time(MINUTE)
    deliver()
    assert receiver.paths == ["/hook"]
    assert "private address 127.0.0.1" in site.get("/webhooks")["items"][0]["failure"]


def test_a_receiver_that_hangs_holds_up_no_other(site, receiver):
    answered = threading.Event()
    with running(Server()) as slow:
        add_webhook(site, slow.serve("/", lambda _: Reply(status=204 if answered.wait(5) else 500)))
        add_webhook(site, receiver.serve("/", lambda _: answered.set() or Reply()), "quick")
        notify(site)
    assert [item["failure"] for item in site.get("/webhooks")["items"]] == [None, None]


def test_what_could_not_be_sent_to_is_refused(site):
    good = Browser("https://push.example/1").subscription
    bad = [
        good | {"endpoint": "http://push.example/1"},
        good | {"endpoint": "https://push.example/" + "".join(map(chr, range(0x4E00, 0x5400)))},
        good | {"endpoint": "https://user:secret@push.example/1"},
        good | {"keys": good["keys"] | {"p256dh": encoded(b"\4" + b"\1" * 64)}},
        good | {"keys": good["keys"] | {"auth": "短"}},
        {"endpoint": good["endpoint"]},
    ]
    answers = [site.http.post("/readers/a/push-subscriptions", json=each) for each in (*bad, good)]
    assert [answer.status_code for answer in answers] == [400] * 6 + [204]
    assert site.http.put("/webhooks/x", json={"url": "ftp://news.example"}).status_code == 400


def test_a_message_is_in_its_browsers_language_and_a_webhooks_in_the_readers(site, receiver):
    site.profile("a", languages=["fr"])
    site.publish("tram", title="BBC: عاد الترام")
    browser = subscribe(site, receiver.serve("/push", Reply(status=201)), language="ar")
    add_webhook(site, receiver.serve("/hook", Reply(status=204)))
    notify(site)
    bodies = {visit.path: visit.body for visit in receiver.visits}
    message = browser.read(bodies["/push"])
    assert (message["lang"], message["dir"], "القارئ" in message["body"]) == ("ar", "rtl", True)
    assert "Aimé ou partagé par" in bodies["/hook"].decode()


def test_a_browser_hears_only_of_the_editions_that_it_was_subscribed_through(site, receiver):
    north, south = bound_to(site, "North"), bound_to(site, "South")
    for path, through in (("/north", north), ("/south", south), ("/all", site)):
        subscribe(through, receiver.serve(path, Reply(status=201)))
    notify_again(north, "storm")
    assert sorted(receiver.paths) == ["/all", "/north"]
    north.http.delete("/readers/a/push-subscriptions").raise_for_status()
    assert [each.editions for each in PushSubscription.objects.order_by("pk")] == [["south"], []]
