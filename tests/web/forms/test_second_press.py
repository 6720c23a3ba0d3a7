"""Every form of the desk and the app, pressed again before and after its answer has come."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.apps import apps
from django.contrib.auth import authenticate
from django.db import connections
from django.test import Client
from django.urls import resolve
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from newsrec.models import ApiKey, ReaderChoice
from newsrec.models.reader_profile import ProfileChange
from newsrec.scheduling.registry import all_jobs
from newsrec.storage import articles, mongo, redis
from newsrec.web.app import urls as app_urls
from tests.support.outages import mongodb_down
from tests.web.app.readers import PASSWORD, Reader
from tests.web.desk.staff import Person, audit_trail
from tests.web.desk.test_every_route import NOBODY, ROUTES, things
from tests.web.desk.test_running_the_site import save_two_models
from tests.web.forms.pressing import button_at, buttons_at


def upload():
    file = io.BytesIO(b"id,title\nup,Uploaded\n")
    file.name = "a.csv"
    return file


# What a form needs typed into it, by its route.
TYPED = {
    "new_article": {"title": "Bridge shut"},
    "edit_article": {"title": "Bridge open"},
    "amend_notice": {"note": "Six, and not nine."},
    "regroup": {"other": "a002"},
    "new_headlines": {"B-title": "Another headline"},
    "upload": {"file": upload()},
    "new_feed": {"url": "https://example.com/other"},
    "new_rule": {"name": "second", "articles": "a002"},
    "new_experiment": {"name": "second"},
    "weekly": {"email": "own@example.com", "other-email": "other@example.com"},
    "keys": {"name": "cms"},
    "people": {"username": "kim"},
    "password_change": {
        "old_password": "old",
        "new_password1": PASSWORD,
        "new_password2": PASSWORD,
    },
    "login": {"username": "ada", "password": PASSWORD},
    "settings": {"fresh_share": "0.2"},
    "sign-up": {"email": "ann@example.com", "password": PASSWORD},
    "sign-in": {"email": "ann@example.com", "password": PASSWORD},
    "reset": {"email": "ann@example.com"},
    "new-password": {"password": PASSWORD},
    "highlights": {"email": "ann@example.com"},
    "you": {"age": "30"},
    "social": {"name": "Ann"},
}


def schedule(job):
    every = IntervalSchedule.objects.create(every=1, period="minutes")
    PeriodicTask.objects.create(name=all_jobs()[job].task_name, task=job, interval=every)


def stored(inbox):
    rows = {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}
    del rows[ProfileChange]  # which only says when Redis was last told
    rows[ReaderChoice] = [row | {"id": None} for row in rows[ReaderChoice]]  # they are rewritten
    return rows | {"articles": list(mongo.database().articles.find()), "mail": len(inbox)}


def press_thrice(button, inbox):
    """Returns the first answer, having checked that the others do nothing and say the same."""
    typed, old = TYPED.get(button.route, {}), deepcopy(button.client.cookies)
    first = button.press(**typed)
    after = stored(inbox)
    if first.status_code != 302 and 'class="secret"' not in first.text:
        return None
    for cookies in (old, button.client.cookies):
        again = button.press(cookies, **typed)
        assert stored(inbox) == after, button.route
        assert (again.status_code, again.get("Location")) == (
            first.status_code,
            first.get("Location"),
        )
        assert again.content == first.content, button.route
        if not hasattr(resolve(again.request["PATH_INFO"]).func, "is_idempotent"):
            assert again.cookies.keys() >= first.cookies.keys(), button.route
    return first


@pytest.mark.slow
def test_every_form_of_the_desk_is_carried_out_once(site, inbox):
    person = Person("pat", "admin", sees_readers=True)
    person.user.set_password("old")
    person.user.save()
    person.client.force_login(person.user)
    site.stock(3)
    save_two_models()
    schedule("feeds")
    named, pressed = things(site, person.user), set()
    site.publish("a001", correction=articles.get("a000")["correction"])
    named["article"] = articles.get("a001")["number"]
    pages = [f"/desk/{path.format(**named)}" for path, (get, _) in ROUTES.items() if get]
    pages = [page.replace("article=1", "article=3") for page in pages]
    ending = re.compile("Delete|Remove|Revoke")  # last, since other forms need what these end

    def press_all(page, is_last):
        for button in buttons_at(person.client, page):
            is_due = button.route not in pressed and is_last == bool(ending.match(button.words))
            if is_due and (answer := press_thrice(button, inbox)):
                pressed.add(button.route)
                site.settle()
                press_all(answer.get("Location", page), is_last)

    for is_last in (False, True):
        for page in pages:
            press_all(page, is_last)

    posted = (
        f"/desk/{path.format(**named)}" for path, (_, post) in ROUTES.items() if post is not NOBODY
    )
    routes = {resolve(path.partition("?")[0]).url_name for path in posted if "newsrec/" not in path}
    assert routes - pressed == set()


def test_signing_in_to_the_desk_twice_ends_signed_in(ada, inbox):
    ada.user.set_password(PASSWORD)
    ada.user.save()
    client = Client(enforce_csrf_checks=True)
    assert press_thrice(button_at(client, "/desk/login/", "Log in arrow_forward"), inbox)
    assert client.get("/desk/").status_code == 200


@pytest.mark.slow
def test_every_form_of_the_app_is_carried_out_once(site, inbox):
    site.stock(3, author="Jo Reed", category="Sport")
    site.publish("spanish", language="es")
    site.publish("english", language="en")
    site.settle()
    ann, pressed = Reader(), set()
    ann.open("/")

    def press(page, words):
        button = button_at(ann.client, page, words)
        assert press_thrice(button, inbox), words
        pressed.add(button.route)

    press("/sign-up", "Create account")
    press("/articles/1", "Save")
    press("/articles/1", "Follow story")
    press("/following", "Unfollow")
    press("/person/author:jo reed", "Follow")
    for words in ("More", "Save details", "Save languages", "Save these choices"):
        press("/you", words)
    press("/you/highlights", "Subscribe")
    press("/notifications", "Save details")
    press("/you", "Sign out")
    press("/reset", "Send the link")
    press(re.search(r"/reset/\S+", inbox[-1].get_content())[0], "Change password")
    press("/you", "Sign out")
    press("/sign-in", "Sign in")
    assert ann.open("/saved").titles() == ["a000"]
    press("/you", "Turn profiling off")
    press("/you/erase", "Erase everything")

    paths = {each.name: re.sub("<.*?>", "1", f"/{each.pattern}") for each in app_urls.urlpatterns}
    posted = {name for name, path in paths.items() if Reader().client.post(path).status_code != 405}
    assert posted - pressed == {"seen", "dwell", "push"}  # which only the script sends


def test_a_second_tap_during_the_first_ends_signed_in_with_what_was_saved(site):
    site.stock(1)
    ann = Reader()
    ann.press(ann.read("a000"), "collect")
    button, cookies = button_at(ann.client, "/sign-up", "Create account"), ann.client.cookies

    def tap(_):
        try:
            return button.press(cookies, **TYPED["sign-up"])
        finally:
            connections.close_all()

    with ThreadPoolExecutor(2) as threads:
        answers = list(threads.map(tap, range(2)))

    for answer in answers:
        browser = ann.copy()
        browser.client.cookies.update(answer.cookies)
        assert "signed in as ann@example.com" in browser.open("/you").text
        assert browser.open("/saved").titles() == ["a000"]


def test_a_new_password_is_kept_unreadable_and_only_for_the_session_that_asked(ada, person):
    button = button_at(ada.client, "/desk/people/", "Add them")
    password = re.search(r'class="secret">(\w+)', button.press(username="kim").text)[1]
    assert password in button.press(username="kim").text
    kept = [redis.client().get(key) for key in redis.client().scan_iter(redis.key("forms", "*"))]
    assert kept
    assert not any(password.encode() in each for each in kept)

    ada.client.force_login(person("bea", "admin").user)
    assert password not in button.press(username="kim").text
    ada.client.logout()
    assert password not in button.press(username="kim").text
    assert authenticate(username="kim", password=password)


def test_another_site_cannot_send_its_own_sign_in_from_a_readers_browser(site):
    mallory, ann = Reader(), Reader()
    button = button_at(mallory.client, "/sign-up", "Create account")
    button.press(**TYPED["sign-up"])
    ann.open("/you")
    assert button.press(ann.client.cookies, **TYPED["sign-up"]).status_code == 403


def test_a_new_page_or_other_values_make_a_new_press(person):
    ada = person("ada", "admin", sees_readers=True)
    button = button_at(ada.client, "/desk/keys/", "Make the key")
    button.press(name="one")
    button.press(name="two")
    assert ApiKey.objects.filter(name__in=("one", "two")).count() == 2
    button_at(ada.client, "/desk/keys/", "Make the key").press(name="two")
    assert ApiKey.objects.filter(name="two").count() == 2


def test_a_form_that_failed_is_tried_afresh(site, ada, tmp_path):
    button = button_at(ada.client, "/desk/articles/new/", "Save")
    with mongodb_down(tmp_path):
        assert button.press(title="Bridge shut").status_code == 503
    assert button.press(title="Bridge shut").status_code == 302


def test_forms_work_while_redis_is_down(ada, redis_down):
    button = button_at(ada.client, "/desk/settings/", "Save")
    with redis_down():
        assert button.press(fresh_share="0.2").status_code == 302
    assert audit_trail("setting") == ["ada changed setting fresh_share"]
