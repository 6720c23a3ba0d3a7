"""What was typed on the desk outlasts an outage, a sign-in elsewhere and Back."""

import pytest
from django.test import Client

from newsrec.storage import articles, mongo
from tests.support.outages import mongodb_down
from tests.web.app.readers import PASSWORD
from tests.web.desk.staff import fields_of, words_of

NEW = "/desk/articles/new/"
TYPED = {"title": 'A "long" <read>', "summary": "One.\r\nTwo.", "id": "long"}


@pytest.fixture
def client(eve):
    client = Client(
        enforce_csrf_checks=True, SERVER_NAME="127.0.0.1", HTTP_ORIGIN="http://127.0.0.1"
    )
    client.force_login(eve.user)
    return client


def sign_in(client, eve):
    eve.user.set_password(PASSWORD)
    eve.user.save()
    token = client.get("/desk/login/").context["csrf_token"]
    typed = {"username": "eve", "password": PASSWORD, "csrfmiddlewaretoken": token}
    assert client.post("/desk/login/", typed).status_code == 302


def assert_saved():
    assert [articles.get("long")[name] for name in ("title", "summary")] == [
        TYPED["title"],
        "One.\nTwo.",
    ]


def test_a_form_is_sent_again_after_an_outage(client, tmp_path):
    form = fields_of(client.get(NEW)) | TYPED
    with mongodb_down(tmp_path):
        refused = client.post(NEW, form)
    assert (refused.status_code, client.post(NEW, fields_of(refused)).status_code) == (503, 302)
    assert_saved()


def test_a_form_is_sent_again_after_being_signed_out_and_in(client, eve):
    form = fields_of(client.get(NEW)) | TYPED
    client.session.flush()
    refused = client.post(NEW, form)
    assert "You are signed out" in words_of(refused)
    assert "no-store" in refused["Cache-Control"]
    sign_in(client, eve)
    outdated = client.post(NEW, fields_of(refused))
    assert (outdated.status_code, articles.get("long")) == (403, None)
    client.post(NEW, fields_of(outdated))
    assert_saved()


@pytest.mark.parametrize("origin", [{"HTTP_ORIGIN": "https://elsewhere.example"}, {}])
def test_another_sites_form_is_not_offered_for_sending(client, origin):
    client.get(NEW)
    del client.defaults["HTTP_ORIGIN"]
    refused = client.post(NEW, TYPED | {"csrfmiddlewaretoken": "a" * 64}, **origin)
    assert refused.status_code == 403
    assert "<form" not in refused.text


def test_a_password_is_not_repeated(client):
    client.get(NEW)
    typed = {"old_password": "a secret", "csrfmiddlewaretoken": "a" * 64}
    assert "a secret" not in client.post("/desk/password_change/", typed).text


def test_after_back_a_new_articles_page_edits_what_it_saved(client):
    page = f"{NEW}?draft=7"
    form = fields_of(client.get(page))
    client.post(page, form | {"title": "Brigde shut"})

    client.post(page, fields_of(client.get(page)) | {"title": "Bridge shut"})
    kept_by_the_browser = client.post(page, form | {"title": "Bridge is shut"})
    client.post(page, fields_of(kept_by_the_browser))

    assert [each["title"] for each in mongo.database().articles.find()] == ["Bridge is shut"]
