"""What each reply of a real SMTP server does to highlights, confirmations and resets."""

import pytest
from django.test import Client

from newsrec.mail import health
from newsrec.mail.errors import (
    DeadAddress,
    MailboxUnavailable,
    Rejected,
    ServerError,
    UnknownUser,
    refusal,
)
from newsrec.models import JobRun, Mailing
from newsrec.notifications.highlights import sending
from newsrec.notifications.jobs import HIGHLIGHTS
from newsrec.ops.doctor import content
from newsrec_core.time import HOUR, MINUTE
from tests.support.processes import free_port
from tests.support.smtp import HANG_UP
from tests.web.app.readers import Reader

EVERYONE = ["ann@example.com", *(f"r{number}@example.com" for number in range(6))]
NO_SUCH_USER = "550 5.1.1 <ann@example.com>: Recipient address rejected: User unknown"
SIGN_IN_FIRST = "530 5.7.0 Authentication required"


def subscribe(site, email, reader="ann"):
    return site.http.put(f"/readers/{reader}/highlights", json={"email": email})


def ask_for_reset(reader, email="ann@example.com"):
    return reader.press(reader.open("/reset"), "Send the link", email=email)


def last_run_failed():
    return JobRun.objects.filter(job="highlights").latest("id").status == JobRun.Status.FAILED


@pytest.fixture
def others(site, inbox, morning):
    """Six more like Ann, whose mail comes after hers."""
    for email in EVERYONE[1:]:
        site.profile(email[:2], timezone="Asia/Tokyo")
        site.send((email[:2], "food0", "read"))
        subscribe(site, email, email[:2]).raise_for_status()
        Client().post(inbox.links()[0])
    inbox.clear()
    inbox.asked_for.clear()


@pytest.mark.parametrize(
    ("step", "reply", "kind"),
    [
        ("RCPT", NO_SUCH_USER, DeadAddress),
        ("DATA", "550 5.1.1 The account that you tried to reach does not exist.", DeadAddress),
        ("RCPT", "550 5.1.10 RESOLVER.ADR.RecipientNotFound", DeadAddress),
        ("RCPT", "556 5.1.10 Domain does not accept mail (nullMX)", DeadAddress),
        ("RCPT", "550 cuda_nsu 5.1.1 <sender@example.com> User unknown", DeadAddress),
        ("RCPT", "550 Unrouteable address", UnknownUser),
        ("RCPT", "550 5.5.0 Requested action not taken: mailbox unavailable", UnknownUser),
        ("RCPT", "550 5.2.1 The email account that you tried to reach is disabled.", DeadAddress),
        ("RCPT", "550 5.2.1 The user is receiving mail too quickly.", MailboxUnavailable),
        ("RCPT", "552 5.2.2 Over quota", MailboxUnavailable),
        ("RCPT", "450 4.1.2 Recipient address rejected: Domain not found", MailboxUnavailable),
        ("RCPT", "554 5.7.1 <ann@example.com>: Relay access denied", Rejected),
        ("RCPT", "550 Blocked: 10.5.1.1 is listed", Rejected),
        ("DATA", "554 Message rejected: Email address is not verified.", Rejected),
        ("MAIL", "550 5.1.1 User unknown", ServerError),
        ("RCPT", SIGN_IN_FIRST, ServerError),
        ("RCPT", "550 5.4.5 Daily user sending limit exceeded.", ServerError),
        ("RCPT", "550 5.1.0 <us@example.com>: Sender address rejected: User unknown", ServerError),
        ("RCPT", "550 Unrouteable address\nSender verify failed", ServerError),
        ("RCPT", "550 5.1.8 Access denied", ServerError),
        ("DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception", ServerError),
        ("DATA", "454 Throttling failure: Daily message quota exceeded", ServerError),
    ],
)
def test_a_refusal_is_the_recipients_only_if_it_says_so(step, reply, kind):
    error = refusal(step, int(reply[:3]), reply[4:].encode())
    assert (type(error), error.temporary) == (kind, reply[0] == "4")
    assert "@" not in str(error)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("MAIL", SIGN_IN_FIRST),
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded."),
        ("DATA", "454 Throttling failure"),
    ],
)
def test_a_refusal_of_the_sender_fails_the_job_and_loses_no_mail(
    inbox, morning, others, pass_time, step, reply
):
    inbox.replies[step] = reply
    assert reply in morning()
    assert last_run_failed() and reply in health.failure()
    assert len(inbox.asked_for) <= sending.FAILURES_IN_A_ROW
    inbox.replies.clear()
    pass_time(5 * HOUR)
    assert (HIGHLIGHTS.run().outcome, inbox.recipients()) == ("7 sent", EVERYONE)
    assert health.failure() is None


@pytest.mark.slow
def test_the_mail_past_a_quota_goes_once_there_is_room(inbox, morning, others):
    inbox.quota = 3
    assert "3 sent, 4 kept for the next run" in morning()
    inbox.quota = None
    assert (HIGHLIGHTS.run().outcome, inbox.recipients()) == ("4 sent", EVERYONE)


def test_a_server_that_is_down_or_hangs_up_early_loses_no_mail(inbox, morning, settings):
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    assert "Connection refused" in morning()
    settings.EMAIL_PORT, inbox.replies["RCPT"] = port, HANG_UP
    assert "1 kept for the next run" in HIGHLIGHTS.run().outcome
    inbox.replies.clear()
    assert HIGHLIGHTS.run().outcome == "1 sent"


def test_a_mail_that_the_server_may_have_taken_is_not_sent_again(inbox, morning):
    inbox.replies["DATA"] = HANG_UP
    assert "1 perhaps sent" in morning() and last_run_failed()
    inbox.replies.clear()
    assert HIGHLIGHTS.run().outcome == "No mail was due"


def test_a_mail_that_is_put_off_twice_fails_the_job_and_gives_way_to_the_next_days(
    inbox, morning, pass_time
):
    inbox.replies["MAIL"] = "451 4.3.0 Try later"
    morning()
    assert not last_run_failed()
    pass_time(sending.RETRY_FOR - MINUTE)
    assert "451 4.3.0" in HIGHLIGHTS.run().outcome and last_run_failed()
    inbox.replies.clear()
    pass_time(sending.RETRY_AFTER)
    assert (HIGHLIGHTS.run().outcome, morning()) == ("1 passed over", "1 sent")


@pytest.mark.slow
@pytest.mark.parametrize("reply", ["552 5.2.2 Mailbox full", "550 5.7.1 Not allowed"])
def test_one_readers_refusal_costs_only_their_mail_of_that_day(inbox, morning, others, reply):
    inbox.replies["ann@example.com"] = reply
    assert (morning(), HIGHLIGHTS.run().outcome) == ("1 refused, 6 sent", "No mail was due")
    assert not Mailing.objects.filter(reader_id="ann").exists()
    inbox.replies.clear()
    assert morning() == "7 sent"


@pytest.mark.parametrize("reply", [NO_SUCH_USER, "550 No such user"])
def test_a_dead_address_gets_no_more_until_it_confirms_again(site, inbox, morning, reply):
    inbox.replies["ann@example.com"] = reply
    assert (morning(), morning()) == ("1 bounced", "No mail was due")
    hers = site.get("/readers/ann/highlights")
    assert (hers["bounced"], hers["confirmed"], hers["active_email"]) == (True, False, None)
    inbox.replies.clear()
    assert not subscribe(site, "ann@example.com").json()["bounced"]
    Client().post(inbox.links()[0])
    assert morning() == "1 sent"


@pytest.mark.slow
def test_a_server_that_knows_none_of_the_readers_ends_no_subscription(inbox, morning, others):
    inbox.replies["RCPT"] = "550 Requested action not taken: mailbox unavailable"
    assert "7 kept for the next run" in morning()
    assert last_run_failed() and "mailbox unavailable" in health.failure()
    inbox.replies = dict.fromkeys(EVERYONE[:-1], "550 No such user")
    assert HIGHLIGHTS.run().outcome == "6 bounced, 1 sent"


def test_a_confirmation_that_is_refused_says_whose_fault_that_is(site, inbox):
    ann = Reader()
    form, typed = ann.open("/you/highlights"), {"hour": "7", "timezone": "UTC"}
    inbox.replies["nn@example.com"] = NO_SUCH_USER
    page = ann.press(form, "Subscribe", email="nn@example.com", **typed)
    assert (page.status, "takes no mail" in page.text) == (400, True)
    assert subscribe(site, "nn@example.com").status_code == 400
    inbox.replies["MAIL"] = SIGN_IN_FIRST
    assert ann.press(form, "Subscribe", email="ann@example.com", **typed).status == 503
    for _ in range(3):
        answer = subscribe(site, "ann@example.com")
        assert (answer.status_code, SIGN_IN_FIRST in answer.text) == (503, True)
    assert site.http.get("/readers/ann/highlights").status_code == 404
    inbox.replies.clear()
    assert subscribe(site, "ann@example.com").status_code == 200


def test_a_reset_that_the_server_refuses_is_reported_to_the_publisher(inbox):
    Reader().sign_up()
    inbox.replies["DATA"] = "550 5.4.5 Daily user sending limit exceeded."
    known, unknown = ask_for_reset(Reader()), ask_for_reset(Reader(), "bob@example.com")
    assert (known.status, known.text) == (unknown.status, unknown.text)
    [finding] = [each for each in content.examine(at_work=False) if each.check == "mail"]
    assert (finding.level, "5.4.5" in finding.message) == ("fault", True)


def test_no_reset_is_promised_to_anyone_while_the_server_refuses_the_sender(inbox):
    Reader().sign_up()
    inbox.replies["MAIL"] = SIGN_IN_FIRST
    addresses = ["bob@example.com", *["ann@example.com"] * 3]
    assert {ask_for_reset(Reader(), email).status for email in addresses} == {503}
    inbox.replies.clear()
    assert (ask_for_reset(Reader()).status, len(inbox)) == (200, 1)


@pytest.mark.parametrize("offered", [True, False])
def test_every_mail_declares_8_bit_text_or_does_without_it(
    site, inbox, morning, configure, offered
):
    configure(site_name="晚报", mail_from="news@straße.example")
    inbox.takes_8_bits = offered
    inbox.envelopes.clear()
    morning()
    subscribe(site, "bob@straße.example", "bob").raise_for_status()
    Reader().sign_up()
    ask_for_reset(Reader())
    assert len(inbox) == 3
    for mail, envelope in zip(inbox, inbox.envelopes, strict=True):
        declared = "BODY=8BITMIME" in envelope.mail_options
        assert (declared, envelope.content.isascii()) == (offered, not offered)
        assert b"\n" not in envelope.content.replace(b"\r\n", b"")
        assert all("晚报" in part.get_content() for part in mail.walk() if not part.is_multipart())
        assert mail["From"] == "晚报 <news@xn--strae-oqa.example>"
        assert mail["Message-ID"].endswith("@xn--strae-oqa.example>")
    assert inbox.envelopes[1].rcpt_tos == ["bob@xn--strae-oqa.example"]
    assert inbox[0]["List-Unsubscribe"].strip().startswith("<http://")
