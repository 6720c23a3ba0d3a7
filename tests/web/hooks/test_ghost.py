"""Ghost's webhooks, signed and shaped as Ghost 5.130 sends them."""

import json

import pytest

from newsrec.accounts import keys
from newsrec.storage import articles
from newsrec_core.time import MINUTE
from tests.sources.cms.samples import GHOST_ID, ghost_post
from tests.web.desk.staff import audit_trail
from tests.web.hooks.senders import Ghost

LATER = "2024-05-03T10:00:00.000Z"
DELETED = {"post": {"current": {}, "previous": ghost_post()}}


def changed(**fields):
    return {"post": {"current": ghost_post(**fields), "previous": {}}}


@pytest.fixture
def ghost(site):
    return Ghost(site)


def live_title():
    article = articles.get(GHOST_ID)
    return article["title"] if article and "withdrawn_at" not in article else None


def test_a_post_is_published_edited_and_withdrawn_in_its_keys_name(ghost):
    steps = [
        (changed(status="draft"), None),
        (changed(excerpt="Cut in an emoji \ud83d"), "Pool reopens"),
        (changed(), "Pool reopens"),
        (changed(title="Pool is open"), "Pool is open"),
        (changed(status="draft"), None),
        (changed(), "Pool reopens"),
        (DELETED, None),
    ]
    for payload, title in steps:
        assert (ghost.send(payload), live_title()) == (200, title)
    verbs = ("added", "edited", "withdrew", "restored", "withdrew")
    assert audit_trail("article") == [f"blog {verb} article {GHOST_ID}" for verb in verbs]


def test_a_late_delivery_undoes_no_later_one(ghost):
    ghost.send(changed(status="draft"))
    assert (ghost.send(changed(), age=500), live_title()) == (200, None)
    ghost.send(changed(title="Corrected", updated_at=LATER), age=900)
    assert (ghost.send(changed()), live_title()) == (200, "Corrected")
    ghost.send(DELETED)
    assert (ghost.send(changed(updated_at=LATER)), live_title()) == (200, None)


def test_without_redis_changes_are_still_taken_and_an_older_text_is_not(ghost, redis_down):
    with redis_down():
        ghost.send(changed(title="Corrected", updated_at=LATER))
        assert (ghost.send(changed()), live_title()) == (200, "Corrected")
        assert (ghost.send(DELETED), live_title()) == (200, None)


def test_only_a_fresh_signature_of_this_body_with_a_working_secret_is_taken(ghost):
    body = json.dumps(changed())
    right = ghost.signature(body)
    wrong = ["", "sha256=x, t=y", right.partition(",")[0], ghost.signature(body + " ")]
    wrong += [right[:-1] + str(9 - int(right[-1]))]
    wrong += [ghost.signature(body, age) for age in (6 * MINUTE, -6 * MINUTE)]
    assert {ghost.send(body, signature=each) for each in wrong} == {401}
    keys.revoke("blog")
    renewed = Ghost(ghost.site)
    assert (ghost.send(body), live_title()) == (401, None)
    assert renewed.send(body) == 200


def test_other_events_change_nothing_and_a_bad_post_is_refused(ghost):
    for name in ("page", "member", "tag"):
        assert ghost.send({name: changed()["post"]}) == 200
    for payload in ("{", {"post": []}, changed(id=None), {"post": {"current": {"id": GHOST_ID}}}):
        assert ghost.send(payload) == 400
    assert articles.collection().count_documents({}) == 0


def test_the_openapi_document_names_the_signature(site):
    operation = site.get("/schema")["paths"]["/api/v1/hooks/ghost"]["post"]
    assert operation["security"] == [{"ghostSignature": []}]
