"""A server's or an editor's key has a rate limit only if it is given one."""

import pytest

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.models import ApiKey, AuditEntry
from newsrec.storage import redis
from newsrec_core.time import MINUTE


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    time = (clock.now() // MINUTE + 1) * MINUTE + 15_000
    monkeypatch.setattr(clock, "now", lambda: time)


def use_a_new_key(site, *options):
    key = site.run("key", "create", "cms", *options).strip()
    site.http.headers["Authorization"] = f"Bearer {key}"


def statuses(site, count, path="/hot"):
    return [site.http.get(path).status_code for _ in range(count)]


@pytest.mark.parametrize("role", ["server", "editor"])
def test_by_default_requests_are_not_even_counted(site, role):
    use_a_new_key(site, "--role", role)
    assert statuses(site, 3) == [200] * 3
    assert not list(redis.client().scan_iter("*requests*"))


def test_all_routes_share_the_limit_until_the_next_minute(site, pass_time):
    use_a_new_key(site, "--rate-limit", 3)
    assert statuses(site, 2, "/readers/ann/recommended") + statuses(site, 2) == [200] * 3 + [429]
    event = {"reader_id": "ann", "article_id": "a", "type": "read", "id": "1"}
    for refusal in (site.http.post("/events", json=[event]), site.http.get("/readers/ann/hot")):
        assert refusal.headers["Retry-After"] == "45"
        assert refusal.headers["Content-Type"] == "application/problem+json"
        assert refusal.json()["detail"] == "This key takes 3 requests a minute."
    pass_time(MINUTE)
    assert site.send(event) == {"added": 1, "unchanged": 0}


def test_each_key_has_a_count_of_its_own(site):
    for _ in range(2):
        use_a_new_key(site, "--rate-limit", 1)
        assert statuses(site, 2) == [200, 429]


def test_a_key_in_use_is_given_a_limit_and_loses_it_again(site):
    use_a_new_key(site)
    assert site.run("key", "limit", "cms", "--rate-limit", 1).endswith("\t1 a minute\n")
    site.state.key_cache.refresh()
    assert statuses(site, 2) == [200, 429]
    assert "a minute" not in site.run("key", "limit", "cms")
    site.state.key_cache.refresh()
    assert statuses(site, 2) == [200, 200]
    change = AuditEntry.objects.latest("pk")
    assert (change.before, change.after) == ({"rate_limit": 1}, {"rate_limit": None})


def test_limits_that_do_not_suit_one_key_of_the_name_change_none(site):
    site.run("key", "create", "cms")
    site.run("key", "create", "cms", "--role", "public", "--origin", "https://paper.example")
    before = site.run("key", "list")
    with pytest.raises(UserError, match="2"):
        site.run("key", "limit", "cms", "--rate-limit", 1)
    assert site.run("key", "list") == before


def test_a_visitors_limit_goes_to_the_public_key_of_a_name_and_to_no_other(site):
    site.run("key", "create", "cms")
    with pytest.raises(UserError, match="Only a key with --role public"):
        site.run("key", "limit", "cms", "--rate-limit", 50, "--visitor-rate-limit", 7)
    site.run("key", "create", "cms", "--role", "public", "--origin", "https://paper.example")
    site.run("key", "limit", "cms", "--rate-limit", 50, "--visitor-rate-limit", 7)
    limits = ApiKey.objects.filter(name="cms").values_list(
        "role", "rate_limit", "visitor_rate_limit"
    )
    assert set(limits) == {("server", 50, None), ("public", 50, 7)}


def test_without_redis_there_is_no_limit(site, redis_down):
    use_a_new_key(site, "--rate-limit", 1)
    with redis_down():
        assert statuses(site, 3, "/readers/ann/recommended") == [200] * 3
