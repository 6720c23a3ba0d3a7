"""Every route of the desk, with each method, under every role."""

import re
from pathlib import PurePath

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import resolve
from django.utils.html import escape

from newsrec.articles.corrections import notices_of
from newsrec.audit.entries import COMMAND_LINE
from newsrec.models import ApiKey, AuditEntry, Experiment, FeedSource, JobRun, StoredRule, Upload
from newsrec.models.weekly import WeeklyRecipient
from newsrec.rules import saving
from newsrec.storage import articles, pictures
from newsrec.web.desk.urls import urlpatterns
from tests.support.outages import mongodb_down, sql_down
from tests.web.desk.staff import Person

pytestmark = pytest.mark.slow

LOOK, EDIT, ADMIN, READERS, NOBODY = "look", "edit", "admin", "readers", None
# What GET needs, and what POST does.
ROUTES = {
    "": (LOOK, NOBODY),
    "reports/": (LOOK, NOBODY),
    "reports/csv/": (LOOK, NOBODY),
    "reports/xlsx/": (LOOK, NOBODY),
    "lists/": (LOOK, NOBODY),
    "articles/": (LOOK, NOBODY),
    "articles/change/?do=expire&article=1": (EDIT, EDIT),
    "articles/new/": (EDIT, EDIT),
    "articles/{article}/": (LOOK, NOBODY),
    "articles/{article}/edit/": (EDIT, EDIT),
    "articles/{article}/receipt/": (LOOK, NOBODY),
    "articles/{article}/notes/{notice}/": (EDIT, EDIT),
    "articles/{article}/let-go/": (NOBODY, EDIT),
    "articles/{article}/regroup/": (NOBODY, EDIT),
    "articles/{article}/headlines/": (LOOK, NOBODY),
    "articles/{article}/headlines/new/": (EDIT, EDIT),
    "articles/{article}/headlines/end/": (NOBODY, EDIT),
    "pictures/{picture}/": (LOOK, NOBODY),
    "headlines/": (LOOK, NOBODY),
    "upload/": (EDIT, EDIT),
    "upload/{upload}/": (EDIT, EDIT),
    "feeds/": (LOOK, NOBODY),
    "feeds/new/": (EDIT, EDIT),
    "feeds/{feed}/": (LOOK, EDIT),
    "feeds/{feed}/poll/": (NOBODY, EDIT),
    "feeds/{feed}/remove/": (NOBODY, EDIT),
    "layout/": (LOOK, NOBODY),
    "layout/?reader=reader-ann": (READERS, NOBODY),
    "rules/": (LOOK, NOBODY),
    "rules/new/": (EDIT, EDIT),
    "rules/{rule}/": (LOOK, NOBODY),
    "rules/{rule}/edit/": (EDIT, EDIT),
    "rules/{rule}/end/": (NOBODY, EDIT),
    "rules/{rule}/delete/": (NOBODY, EDIT),
    "why/?article=a000": (LOOK, NOBODY),
    "why/?article=a000&reader=reader-ann": (READERS, NOBODY),
    "readers/?reader=reader-ann": (READERS, NOBODY),
    "weekly/": (LOOK, LOOK),
    "weekly/download/": (LOOK, NOBODY),
    "weekly/{recipient}/": (NOBODY, LOOK),
    "weekly/holdback/": (NOBODY, ADMIN),
    "breaking/": (LOOK, EDIT),
    "offline/": (LOOK, NOBODY),
    "experiments/": (LOOK, NOBODY),
    "experiments/new/": (EDIT, EDIT),
    "experiments/{experiment}/": (LOOK, NOBODY),
    "experiments/{experiment}/edit/": (EDIT, EDIT),
    "experiments/{experiment}/step/": (NOBODY, EDIT),
    "jobs/": (LOOK, NOBODY),
    "jobs/nightly/run/": (NOBODY, EDIT),
    "jobs/hot/run/": (NOBODY, EDIT),
    "jobs/hot/pause/": (NOBODY, ADMIN),
    "models/": (LOOK, NOBODY),
    "models/1/roll-back/": (NOBODY, ADMIN),
    "keys/": (ADMIN, ADMIN),
    "keys/{key}/revoke/": (NOBODY, ADMIN),
    "people/": (ADMIN, ADMIN),
    "people/{other}/": (ADMIN, ADMIN),
    "people/{other}/password/": (NOBODY, ADMIN),
    "settings/": (ADMIN, ADMIN),
    "newsrec/": (LOOK, LOOK),
    "newsrec/auditentry/": (LOOK, LOOK),
    "newsrec/auditentry/{entry}/change/": (LOOK, NOBODY),
    "newsrec/jobrun/": (LOOK, LOOK),
    "newsrec/jobrun/{run}/change/": (LOOK, NOBODY),
    "jsi18n/": (LOOK, NOBODY),
    "password_change/": (LOOK, LOOK),
    "password_change/done/": (LOOK, NOBODY),
}
ROLES = {
    ("viewer", False): {LOOK},
    ("viewer", True): {LOOK, READERS},
    ("editor", False): {LOOK, EDIT},
    ("admin", False): {LOOK, EDIT, ADMIN},
}


def things(site, user):
    """One of everything that a route can name."""
    site.stock(2)
    site.profile("reader-ann", email="ann@example.com")
    site.send(("reader-ann", "a001", "read"))
    site.publish("a000", correction="Six, not nine.")
    site.http.delete("/articles/a000")
    saving.save(COMMAND_LINE, rule := StoredRule(name="top", action="pin", articles=["a001"]))
    site.http.put("/experiments/new", json={"arms": [{"name": n, "share": 0.5} for n in "ab"]})
    file = {"name": "a.csv", "content": b"id,title\n", "timezone": "UTC", "encoding": "utf-8"}
    return {
        "article": articles.get("a000")["number"],
        "picture": PurePath(pictures.add(b"JPEG", 0)).stem,
        "notice": notices_of(articles.get("a000"))[0].key,
        "upload": Upload.objects.create(user=user, **file).pk,
        "feed": FeedSource.objects.create(url="https://example.com/feed").pk,
        "rule": rule.pk,
        "recipient": WeeklyRecipient.objects.create(email="pat@example.com", user=user).pk,
        "experiment": Experiment.objects.get().pk,
        "key": ApiKey.objects.get().pk,
        "other": User.objects.create(username="other").pk,
        "entry": AuditEntry.objects.latest("pk").pk,
        "run": JobRun.objects.latest("pk").pk,
    }


def names_in(patterns):
    for each in patterns:
        yield from names_in(each.url_patterns) if hasattr(each, "url_patterns") else [each.name]


def test_the_table_has_every_route():
    paths = (re.sub(r"\{\w+}", "1", path).partition("?")[0] for path in ROUTES)
    walked = {resolve(f"/desk/{path}").url_name for path in paths}
    assert walked == set(names_in(urlpatterns)) - {"login", "logout"}


@pytest.mark.parametrize(("role", "rights"), ROLES.items(), ids=map(str, ROLES))
def test_a_role_opens_what_it_should_and_nothing_else(site, role, rights):
    person = Person("pat", *role)
    named = things(site, person.user)
    for pattern, (to_get, to_post) in ROUTES.items():
        path, changes = f"/desk/{pattern.format(**named)}", AuditEntry.objects.count()
        got, posted = person.client.get(path), person.client.post(path)
        assert got.status_code == (200 if to_get in rights else 403 if to_get else 405), pattern
        assert (posted.status_code not in (403, 405)) == (to_post in rights), pattern
        assert to_post in rights or AuditEntry.objects.count() == changes, pattern
        if READERS not in rights:
            assert not re.search(
                "reader-ann|ann@", got.content.decode("latin-1").replace(escape(path), "")
            ), pattern


@pytest.mark.parametrize("who", ["a stranger", "a key", "a user with no role", "one who left"])
def test_anyone_else_is_sent_to_sign_in(site, who):
    person = Person("pat", "admin", sees_readers=True)
    if who == "a user with no role":
        person.user.member.delete()
    elif who == "one who left":
        User.objects.update(is_active=False)
    else:
        person.client.logout()
    headers = {"Authorization": site.http.headers["Authorization"]} if who == "a key" else {}
    for pattern in ROUTES:
        for ask in (person.client.get, person.client.post):
            answer = ask("/desk/" + re.sub(r"\{\w+}", "1", pattern), headers=headers)
            assert answer.headers.get("Location", "").startswith("/desk/login/"), pattern


@pytest.mark.parametrize("store", ["Redis", "MongoDB", "SQL"])
def test_while_a_store_is_down_a_route_works_or_says_to_try_again(
    site, redis_down, tmp_path, configure, store
):
    configure(app=False)
    person = Person("pat", "admin", sees_readers=True)
    person.client.raise_request_exception = False
    named, refused = things(site, person.user), 0
    outage = {"Redis": redis_down(), "MongoDB": mongodb_down(tmp_path), "SQL": sql_down(tmp_path)}
    with outage[store]:
        for pattern, (to_get, _) in ROUTES.items():
            ask = person.client.get if to_get else person.client.post
            answer = ask(f"/desk/{pattern.format(**named)}")
            if answer.status_code >= 500:
                assert (answer.status_code, answer["Retry-After"]) == (503, "1"), pattern
                assert "Try again in a moment" in answer.text, pattern
                refused += 1
    assert refused


def test_no_route_takes_a_form_from_another_site(site):
    client = Client(enforce_csrf_checks=True, SERVER_NAME="127.0.0.1")
    client.force_login(User.objects.create_superuser("owner"))
    paths = ("/desk/" + re.sub(r"\{\w+}", "1", pattern) for pattern in ROUTES)
    assert {client.post(path).status_code for path in paths} == {403}


def test_what_does_not_exist_is_not_found(site):
    owner = Person("pat", "admin")
    for pattern, (to_get, _) in ROUTES.items():
        if "{" in pattern and not pattern.startswith("newsrec/"):
            ask = owner.client.get if to_get else owner.client.post
            assert ask("/desk/" + re.sub(r"\{\w+}", "999999999", pattern)).status_code == 404
