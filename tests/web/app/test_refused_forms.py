"""A form that can't be carried out keeps what was typed, and says why."""

import pytest

from newsrec.models import SocialAccount
from newsrec.web.app import throttles
from tests.support.outages import sql_down
from tests.support.processes import free_port
from tests.web.app.readers import PASSWORD, Page, Reader

MAIL_FORMS = {"/you/highlights": "Subscribe", "/reset": "Send the link"}
REPLIES = [
    ("RCPT", "550 5.1.1 No such user", 400, "Check how it is spelled."),
    ("RCPT", "452 4.2.2 Over quota", 400, "It may be full."),
    ("RCPT", "554 5.7.1 Relay access denied", 400, "refused to send to this address"),
    ("RCPT", "550 No", 400, "refused to send to this address"),
    ("RCPT", "504 5.5.2 Need a fully-qualified address", 400, "refused to send to this address"),
    ("RCPT", "451 4.3.0 Try later", 503, "We can’t send mail just now."),
    ("RCPT", "550 5.7.1 Sender is blocked", 503, "We can’t send mail just now."),
    ("MAIL", "530 5.7.0 Sign in first", 503, "We can’t send mail just now."),
]


def typed(page):
    return {each.get("name"): each.get("value") for each in page.all("form//input")}


def ask(reader, path, email):
    return reader.press(reader.open(path), MAIL_FORMS[path], email=email, hour=9, timezone="UTC")


@pytest.mark.slow
@pytest.mark.parametrize("path", MAIL_FORMS)
def test_a_mail_that_is_refused_says_why_and_not_who_has_an_account(inbox, settings, ann, path):
    Reader().sign_up("member@example.com")
    for step, reply, status, words in REPLIES:
        inbox.replies = {step: reply}
        pages = {id: ask(ann, path, f"{id}@example.com") for id in ("member", "stranger")}
        for id, page in pages.items():
            assert (page.status, words in page.text) == (status, True), reply
            assert typed(page)["email"] == f"{id}@example.com"
        assert pages["member"].text == pages["stranger"].text
    port, settings.EMAIL_PORT, inbox.replies = settings.EMAIL_PORT, free_port(), {}
    assert "We can’t send mail just now." in ask(ann, path, "member@example.com").text
    settings.EMAIL_PORT = port
    assert (ask(ann, path, "member@example.com").status, len(inbox)) == (200, 1)


def test_one_link_too_many_keeps_the_form(inbox, ann):
    *_, page = (ask(Reader(), "/you/highlights", "ann@example.com") for _ in range(4))
    assert (page.status, typed(page)["email"], len(inbox)) == (429, "ann@example.com", 3)
    assert page.texts("option[@selected]") == ["09:00", "UTC"]


def test_a_sign_up_that_met_an_outage_is_sent_again_whole_but_for_its_password(
    site, ann, redis_down
):
    site.stock(1, category="City")
    with redis_down():
        page = ann.sign_up(age=40, gender="female", interests="city")
    assert (page.status, PASSWORD in page.response.text) == (503, False)
    shown = {name: typed(page)[name] for name in ("email", "age")}
    assert (
        "Your account is ready."
        in ann.press(page, "Send it again", **shown, password=PASSWORD).text
    )
    data = ann.data()
    assert (data["profile"]["age"], data["profile"]["gender"], len(data["choices"])) == (
        40,
        "female",
        1,
    )


@pytest.mark.slow
def test_every_form_of_every_page_can_be_sent_again_after_an_outage(site, ann, tmp_path):
    site.stock(1, category="City", author="Mia Holm")
    ann.sign_up()
    paths = ("/you", "/you/highlights", "/you/erase", "/notifications", "/articles/1", "/reset")
    paths += ("/sign-in", "/sections/city", "/person/author:mia holm")
    forms = [(path, form) for path in paths for form in ann.open(path).all("form[@method='post']")]
    with sql_down(tmp_path):
        for path, form in forms:
            page = ann.post(form.get("action", path), name="<Ann>", choice="up")
            assert (page.status, typed(page)["name"], typed(page)["choice"]) == (503, "<Ann>", "up")
        page = ann.post("/you/social", name="<Ann>")
    ann.press(page, "Send it again", name=typed(page)["name"])
    assert SocialAccount.objects.get(id=ann.id).name == "<Ann>"


def test_too_many_attempts_keep_the_address(ann, monkeypatch):
    monkeypatch.setattr(throttles, "SIGN_INS_FROM_A_CLIENT", throttles.Throttle("few", 1, 60_000))
    ann.sign_in()
    page = ann.sign_in()
    assert (page.status, typed(page)["email"]) == (429, "ann@example.com")


def test_another_sites_form_is_not_offered_again_while_the_site_starts(site, ann):
    ann.open("/")
    site.state.ready.clear()
    own = ann.post("/you/erase")
    other = Page(ann.client.post("/you/erase", {"csrfmiddlewaretoken": "a" * 64}))
    site.state.ready.set()
    assert [(each.status, len(each.all("form"))) for each in (own, other)] == [(503, 1), (403, 0)]
