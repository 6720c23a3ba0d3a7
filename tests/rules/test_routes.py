"""The API's routes for rules and explanations, and what they refuse."""

from urllib.parse import quote

from newsrec.models import StoredRule
from newsrec.rules import saving

PIN = {"action": "pin", "articles": ["a"]}
MUST_KNOW = PIN | {"action": "must_know", "reach": 0.8, "ends_at": "2999-01-01T18:00:00Z"}
# A body, and the field that its refusal names.
REFUSED = [
    ({"articles": ["a"]}, "action"),
    (PIN | {"action": "promote"}, "action"),
    ({"action": "pin"}, "articles"),
    (PIN | {"articles": "a"}, "articles"),
    (PIN | {"articles": [None]}, "articles"),
    (PIN | {"articles": list(map(str, range(501)))}, "articles"),
    (PIN | {"region": ["north"]}, "region"),
    (PIN | {"groups": ["retired"]}, "groups"),
    (PIN | {"lists": ["front"]}, "lists"),
    (PIN | {"position": 0}, "position"),
    (PIN | {"position": 1.5}, "position"),
    (PIN | {"strength": 2}, "strength"),
    (PIN | {"action": "boost", "strength": 1}, "strength"),
    (PIN | {"starts_at": "soon"}, "starts_at"),
    (PIN | {"starts_at": "2030-01-02", "ends_at": "2030-01-01"}, "ends_at"),
    (PIN | {"note": "long" * 251}, "note"),
    (MUST_KNOW | {"reach": 80}, "reach"),
    (MUST_KNOW | {"reach": None}, "reach"),
    (MUST_KNOW | {"ends_at": None}, "ends_at"),
    (MUST_KNOW | {"tags": ["storm"]}, "tags"),
    (MUST_KNOW | {"lists": ["related"]}, "lists"),
]


def test_a_bad_rule_is_refused_by_field_and_leaves_the_stored_one(site):
    site.http.put("/rules/top", json=PIN).raise_for_status()
    stored = site.get("/rules/top")
    for body, field in REFUSED:
        answer = site.http.put("/rules/top", json=body)
        assert answer.status_code == 400, body
        assert answer.headers["Content-Type"] == "application/problem+json"
        assert field in answer.json()["detail"], body
    for content in (b"", b"{", b"[]", b"null"):
        headers = {"Content-Type": "application/json"}
        assert site.http.put("/rules/top", content=content, headers=headers).status_code == 400
    assert site.get("/rules")["items"] == [stored]


def test_a_name_is_any_short_text_without_control_characters(site):
    path = f"/rules/{quote('night/desk: 1', safe='')}"
    assert site.http.put(path, json=PIN).json()["name"] == "night/desk: 1"
    for name in ("x" * 257, "two%0Alines", "nul%00"):
        assert site.http.put(f"/rules/{name}", json=PIN).status_code == 400
    assert StoredRule.objects.count() == 1


def test_what_is_read_can_be_put_back_and_is_deleted_once(site):
    assert site.http.put("/rules/storm", json=MUST_KNOW).status_code == 201
    rule = site.get("/rules/storm")
    assert rule["progress"] == {"active": 0, "reached": 0}
    assert site.http.put("/rules/storm", json=rule).status_code == 200
    assert StoredRule.objects.get().version == 1
    assert [site.http.delete("/rules/storm").status_code for _ in range(2)] == [204, 404]


def test_only_so_many_rules_can_be_in_force(site, monkeypatch):
    monkeypatch.setattr(saving, "MOST", 1)
    ended = PIN | {"ends_at": "2020-01-01"}
    puts = (("one", PIN), ("two", PIN), ("one", PIN | {"position": 2}), ("two", ended))
    answers = [site.http.put(f"/rules/{name}", json=body) for name, body in puts]
    assert [each.status_code for each in answers] == [201, 400, 200, 201]
    assert "End or delete one" in answers[1].json()["detail"]


def test_why_needs_an_article_and_records_nothing(site):
    [only] = site.stock(1)
    assert site.http.get("/readers/ann/why/nothing").status_code == 404
    assert site.http.get(f"/readers/ann/why/{only}?limit=0").status_code == 400
    assert site.get(f"/readers/ann/why/{only}")["position"] == 1
    assert not site.page("ann")["restarted"]
