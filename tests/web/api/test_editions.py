"""Every route, as a key that is bound to one edition has it."""

import re

import orjson
from django.urls import URLResolver, get_resolver

from newsrec.base import clock
from newsrec.models import Experiment, StoredRule, Trigger, Webhook
from newsrec.storage import articles
from newsrec.trends.jobs import TRENDS
from newsrec.web.api.base import Route
from newsrec_core.time import DAY
from tests.articles.titles import bound_to
from tests.notifications.push import workers
from tests.notifications.push.receivers import Browser
from tests.social.people import follow, set_up
from tests.web.hooks.senders import Ghost
from tests.web.hooks.test_wordpress import HOME, connect, gone, post, send
from tests.web.widget.visitors import Visitor, logged_events

SECRET = "zzyzx"  # in all that is the other edition's, but for the ids that requests name
THEIRS = "7"
ARMS = {"arms": [{"name": "old", "share": 0.5}, {"name": "new", "share": 0.5}]}
MODULES = [
    *({"name": name, "list": name, "limit": 3} for name in ("recommended", "hot", "latest")),
    {"name": "picked", "list": "hot", "candidates": [THEIRS, f"{SECRET}000"]},
]
READ = {"type": "read", "article_id": THEIRS}

# What a route is sent, if it needs anything. One that gets 400 for want of it fails the test.
BODIES = {
    "POST readers/<id>/layout": {
        "modules": [*MODULES, {"name": "more", "list": "related", "article_id": THEIRS}]
    },
    "POST events": [{"reader_id": "intruder", **READ}],
    "PUT articles/<id>": {"title": "Taken over"},
    "PUT articles/<id>/headlines": {"variants": [{"title": "Taken"}, {"title": "Over"}]},
    "POST articles/<id>/headlines/winner": {"name": "a"},
    "POST articles/<id>/notices/amend": {"kind": "correction", "note": "a", "remove": True},
    "POST readers/<id>/merge": {"from": "nobody"},
    "POST readers/<id>/live": {"article_id": THEIRS},
    "POST breaking": {"article_id": THEIRS},
    "PUT rules/<name>": {"action": "exclude", "articles": [THEIRS]},
    "POST hooks/wordpress": {"site": HOME, "read_at": 1, "posts": [post(7, "Taken"), gone(7)]},
    "POST hooks/wordpress/connection": {"site": HOME, "address": HOME},
    "POST widget/layout": {"modules": MODULES},
    "POST widget/picks": {"list": "related", "article_id": THEIRS},
    "POST widget/events": {"events": [READ]},
}
QUERIES = {
    "GET readers/<id>/social-context": {"topic": "city"},
    "GET widget/layout": {"modules": orjson.dumps(MODULES).decode()},
}
HIDDEN = {
    *(f"{method} articles/<id>" for method in ("GET", "PUT", "DELETE")),
    *(f"{method} readers/<id>/stories/<article>" for method in ("PUT", "DELETE")),
    *(f"{method} rules/<name>" for method in ("GET", "DELETE")),
    *(f"{method} articles/<id>/headlines" for method in ("GET", "PUT", "DELETE")),
    "POST articles/<id>/headlines/winner",
    "GET articles/<id>/notices",
    "POST articles/<id>/notices/amend",
    "GET articles/<id>/related",
    "GET readers/<id>/why/<article>",
    "POST readers/<id>/live",
    "POST breaking",
    "GET readers/<id>/highlights",  # as she has none
}
REFUSED = re.compile(
    r"\w+ (experiments|webhooks|metrics).*|PUT rules/<name>"
    r"|DELETE (readers/<id>|readers/<id>/feeds|reader-feeds)"
)
ELSEWHERE = {"PUT readers/<id>/highlights", "POST hooks/ghost"}  # they need mail and a signature


def operations(patterns, prefix=""):
    for each in patterns:
        path = prefix + str(each.pattern).replace("<str:", "<")
        if isinstance(each, URLResolver):
            yield from operations(each.url_patterns, path)
        elif issubclass(view := getattr(each.callback, "view_class", object), Route):
            yield from ((m.upper(), path) for m in view.http_method_names if hasattr(view, m))


def fill(site, web):
    """Gives the other edition the most read, liked, pinned and breaking articles."""
    south = bound_to(site, "South")
    send(south, post(7, SECRET)).raise_for_status()
    site.stock(3, "n", editions=["North"], category="city")
    theirs = site.stock(6, SECRET, editions=["South"], category="city", tags=[SECRET])
    site.stock(1, f"{SECRET}-section", editions=["South"], category=SECRET)
    set_up(site, "bo", shares_activity=True)
    follow(site, "ann>bo")
    site.send(*(("bo", id, "like") for id in theirs), ("ann", f"{SECRET}-section000", "read"))
    site.send(*((f"r{n}", theirs[0], "read") for n in range(30)))
    usual = {"article_id": "n000", "type": "read", "time": clock.now() - 2 * DAY}
    site.send(*(usual | {"reader_id": f"r{n}"} for n in range(30)))
    rule = {"action": "pin", "articles": theirs[:2], "note": SECRET}
    south.http.put("/rules/theirs", json=rule).raise_for_status()
    south.http.post("/breaking", json={"article_id": theirs[1]}).raise_for_status()
    variants = [{"name": name, "title": f"{SECRET} {name}"} for name in "ab"]
    south.http.put(f"/articles/{THEIRS}/headlines", json={"variants": variants}).raise_for_status()
    site.http.put("/experiments/theirs", json=ARMS).raise_for_status()
    Webhook.objects.create(name="theirs", url=f"{web.url}/{SECRET}")
    workers.settle()
    site.settle()
    TRENDS.run()


def state():
    tables = (Experiment, StoredRule, Trigger, Webhook)
    stored = {each["_id"]: each["version"] for each in articles.collection().find()}
    return stored, [list(each.objects.values()) for each in tables], len(logged_events())


def test_no_route_shows_or_changes_what_is_another_editions(site, web):
    fill(site, web)
    north, before = bound_to(site, "North"), state()
    visitor = Visitor(connect(north).json()["public_key"], Origin="https://bugle.example").consent()
    token = north.http.post("/readers/ann/token").json()["token"]
    feed = north.http.post("/readers/ann/feeds").json()["token"]
    bodies = BODIES | {
        "POST readers/<id>/push-subscriptions": Browser(f"{web.url}/push").subscription,
        "POST widget/sign-in": {"token": token, "reader": visitor.reader_pass},
    }
    shown_to_all = set()
    # What only reads goes first, while there is most to see.
    for method, path in sorted(
        operations(get_resolver().url_patterns), key=lambda o: o[0] != "GET"
    ):
        if (route := f"{method} {path.removeprefix('api/v1/')}") in ELSEWHERE:
            continue
        named = (
            path.replace("readers/<id>", "readers/ann")
            .replace("<other>", "cy")
            .replace("<token>", feed)
        )
        url = "http://127.0.0.1/" + re.sub(r"<\w+>", THEIRS, named.replace("<name>", "theirs"))
        asked = {"params": QUERIES.get(route, {}), "json": bodies.get(route, {})}
        if "widget/" in route:
            asked["params"] = asked["params"] | {"key": visitor.key}
            if route not in ("POST widget/pass", "POST widget/sign-in"):
                asked["json"] = asked["json"] | {"reader": visitor.consent().reader_pass}
        answer = (visitor if "widget/" in route else north).http.request(method, url, **asked)
        status = 404 if route in HIDDEN else 403 if REFUSED.fullmatch(route) else 200
        assert (200 if answer.is_success else answer.status_code) == status, (route, answer.text)
        assert SECRET not in answer.text, route
        assert state() == before, route
        if method == "GET" and SECRET in site.http.request(method, url, **asked).text:
            shown_to_all.add(route.rpartition("/")[2].removeprefix("GET "))
    lists = {"recommended", "hot", "related", "trends", "notifications", "social-context", "rules"}
    assert shown_to_all >= lists


def test_events_on_another_editions_article_are_ignored_and_the_rest_keep_their_places(site):
    site.stock(1, "s", editions=["South"])
    north = bound_to(site, "North")
    events = [("ann", "s000", "read"), ("ann", "not yet here", "read")]
    assert north.send(*events) == {"added": 1, "unchanged": 0, "ignored": 1}
    late = {"reader_id": "ann", "type": "read", "time": clock.now() + 2 * DAY}
    refused = north.http.post("/events", json=[late | {"article_id": id} for id in ("s000", "n")])
    assert [fault["position"] for fault in refused.json()["errors"]] == [1]


def test_key_list_shows_editions(site):
    Ghost(site, "--edition", "North", "--edition", "north", "--edition", "Süd")
    assert site.run("key", "list").splitlines()[-1].split("\t")[3:] == ["", "", "North, Süd"]
