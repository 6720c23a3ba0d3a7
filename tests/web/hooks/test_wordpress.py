"""The routes that the WordPress plug-in calls."""

from itertools import count

import orjson
import pytest

from newsrec.accounts import keys
from newsrec.models import ApiKey, AuditEntry
from newsrec.storage import articles, deliveries

HOME = "https://bugle.example/news"
ADDRESS = "https://recs.bugle.example"
_TIMES = count(1)


def post(id, title="Ferry returns", home=HOME, **more):
    return {
        "id": id,
        "guid": {"rendered": f"{home}/?p={id}"},
        "status": "publish",
        "link": f"{home}/post-{id}/",
        "modified_gmt": "2024-03-01T12:00:00",
        "title": {"rendered": title},
        "content": {"rendered": "<p>It sails at nine.</p>"},
        "excerpt": {"rendered": "<p>It sails at nine.</p>"},
    } | more


def gone(id):
    return {"id": id, "guid": {"rendered": f"{HOME}/?p={id}"}, "status": "draft"}


def send(site, *posts, read_at=None, home=HOME):
    batch = {"site": home, "read_at": read_at or next(_TIMES), "posts": posts}
    return site.http.post("/hooks/wordpress", json=batch)


def connect(site, home=HOME, address=ADDRESS):
    return site.http.post("/hooks/wordpress/connection", json={"site": home, "address": address})


def test_posts_are_published_withdrawn_and_restored_in_the_keys_name(site):
    for each in (post(1), post(1, "Ferry sinks"), gone(1), post(1)):
        send(site, each).raise_for_status()
    trail = AuditEntry.objects.filter(subject="1").order_by("id").values_list("who", "verb")
    assert list(trail) == [("tests", verb) for verb in ("added", "edited", "withdrew", "restored")]


def test_a_bad_post_stops_no_other(site):
    empty = post(2, "", content={"rendered": ""}, excerpt={"rendered": ""})
    results = send(site, 7, empty, post(None), gone(3), post(4)).json()["posts"]
    assert [(each["article_id"], each["error"]) for each in results] == [
        (None, "The post has no status."),
        (None, "The post has neither a title nor any text."),
        (None, "The post has no id."),
        (None, None),
        ("4", None),
    ]
    assert list(articles.by_id("234")) == ["4"]


@pytest.mark.slow
def test_no_value_in_any_field_of_a_post_fails_its_batch(site):
    odd = ["\0", "İ" * 3000, 2**63, None, [], {"raw": 1}, orjson.Fragment("[" * 1000 + "]" * 1000)]
    names = [*post(1), "access", "meta", "class_list", "lang", "_embedded"]
    for value in odd:
        posts = [post(id) | {name: value} for id, name in enumerate(names, 2)]
        batch = {"site": HOME, "read_at": 1, "posts": [*posts, post(1, meta={"_is_paid": value})]}
        answer = site.http.post("/hooks/wordpress", content=orjson.dumps(batch))
        assert answer.status_code == 200, value


def test_a_full_batch_of_posts_with_many_tags_is_taken(site):
    tags = [{"id": n, "name": f"tag {n}", "slug": "t", "taxonomy": "post_tag"} for n in range(30)]
    drafts = [gone(id) | {"_embedded": {"wp:term": [tags]}} for id in range(100)]
    assert send(site, *drafts).status_code == 200
    assert send(site, *drafts, gone(100)).status_code == 400


def test_a_new_name_for_an_author_counts_though_the_post_is_no_newer(site):
    for name in ("Ann Lee", "Ann Ray"):
        send(site, post(1, _embedded={"author": [{"name": name}]}))
    assert site.get("/articles/1")["author"] == "Ann Ray"


def test_a_late_batch_undoes_no_later_one(site):
    send(site, gone(1), read_at=20)
    assert send(site, post(1), read_at=10).status_code == 409
    assert articles.get("1") is None


def test_a_batch_is_refused_while_the_sites_last_is_being_written(site):
    with deliveries.in_turn(HOME, 10):
        assert send(site, post(1), read_at=20).status_code == 409
    assert send(site, post(1), read_at=30).status_code == 200


def test_two_sites_share_neither_their_order_nor_their_ids(site):
    send(site, post(1), read_at=20)
    other = "https://herald.example"
    [result] = send(site, post(1, "Tram opens", other), read_at=10, home=other).json()["posts"]
    titles = [site.get(f"/articles/{id}")["title"] for id in ("1", result["article_id"])]
    assert titles == ["Ferry returns", "Tram opens"]


def test_a_post_is_withdrawn_while_redis_is_down(site, redis_down):
    send(site, post(1))
    with redis_down():
        send(site, gone(1)).raise_for_status()
    assert "withdrawn_at" in articles.get("1")


def test_a_paid_post_shows_only_its_teaser_until_the_site_says_that_it_is_free(site):
    text = {"raw": "Open words.<!--more-->Closed words."}
    send(site, post(1, access="paywall", content=text, excerpt={"raw": ""}))
    article = site.get("/articles/1")
    assert (article["access"], article["summary"]) == ("paywall", "Open words.")
    assert "Closed words." in article["body"]
    for said, access in (({}, "paywall"), ({"access": "free"}, "free")):
        send(site, post(1, **said))
        assert site.get("/articles/1")["access"] == access


def test_connecting_gives_one_public_key_for_the_sites_origin(site):
    first, again = connect(site).json(), connect(site).json()
    assert first == again
    assert (first["script"], first["warning"]) == (f"{ADDRESS}/api/v1/widget.js", None)
    assert AuditEntry.objects.filter(via="api", verb="created").count() == 1

    def status(origin):
        asked = {"params": {"key": first["public_key"]}, "headers": {"Origin": origin}}
        return site.http.post("/widget/picks", json={}, **asked).status_code

    assert (status("https://bugle.example"), status("https://herald.example")) == (200, 403)


def test_the_widgets_key_is_limited_and_revoked_under_the_secret_keys_name(site):
    connect(site)
    site.run("key", "limit", "tests", "--rate-limit", 900, "--visitor-rate-limit", 9)
    limits = ApiKey.objects.values_list("role", "visitor_rate_limit")
    assert dict(limits) == {"admin": None, "public": 9}
    assert keys.revoke("tests") == 2


def test_revoking_only_the_secret_key_stops_its_public_key_and_no_namesake(site):
    connect(site)
    keys.create("tests", "public", origins=["https://bugle.example"])
    assert keys.revoke_all(keys.COMMAND_LINE, ApiKey.objects.filter(role="admin")) == 2
    assert ApiKey.objects.get(revoked_at=None) == ApiKey.objects.latest("pk")


def test_connecting_brings_back_no_revoked_key(site):
    connect(site)
    keys.revoke_all(keys.COMMAND_LINE, ApiKey.objects.filter(role="public"))
    assert "has been revoked" in connect(site).json()["detail"]


def test_the_widget_is_loaded_from_the_public_url(site, configure):
    configure(public_url="https://bugle.example")
    answer = connect(site, address="http://127.0.0.1:8000").json()
    assert (answer["script"], answer["warning"]) == ("https://bugle.example/api/v1/widget.js", None)


@pytest.mark.parametrize(
    ("address", "why"), [("http://localhost:8000", "only that machine"), ("http://recs", "HTTPS")]
)
def test_an_address_that_visitors_cannot_load_gets_a_warning(site, address, why):
    assert why in connect(site, address=address).json()["warning"]


def test_a_site_must_have_an_origin(site):
    for home in ("bugle.example", "https://*.example", "https://[", "ftp://bugle.example"):
        assert connect(site, home).json()["detail"].startswith("site isn't an address"), home
