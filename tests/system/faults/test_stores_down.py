"""A running site under load, while each of its stores is killed or frozen."""

from collections import Counter

import pytest

from tests.support import postgres
from tests.support.crowd import Crowd
from tests.support.processes import Installation, eventually
from tests.support.servers import MongoDB, Redis

PAGE_SECONDS = 0.5
WRITE_SECONDS = 6
REFUSED = {"redis": {"profile"}, "mongodb": {"article"}, "sql": {"event", "article", "profile"}}
DEGRADED = {
    "redis": {"known", "newcomer", "follower", "hot", "related"},
    "mongodb": set(),
    "sql": {"newcomer", "related"},
}


@pytest.fixture(scope="module")
def servers(postgres_programs):
    with Redis() as redis, MongoDB() as mongodb, postgres.running(postgres_programs) as sql:
        yield {"redis": redis.ready(), "mongodb": mongodb.ready(), "sql": sql}


@pytest.fixture(scope="module")
def crowd(servers, tmp_path_factory):
    installation = Installation(
        tmp_path_factory.mktemp("home"),
        redis_url=servers["redis"].url,
        mongo_url=servers["mongodb"].url,
        database_url=servers["sql"].new_database(),
    )
    with installation.up("--only", "web,stream") as running:
        crowd = Crowd(installation, running.url, articles=40)
        crowd.wait_until_all_is_well()
        yield crowd
        assert "A request failed" not in running.output


@pytest.mark.parametrize("fault", ["hung", "stopped"])
@pytest.mark.parametrize("store", REFUSED)
def test_pages_answer_writes_are_refused_and_all_recovers(crowd, servers, store, fault):
    unknown = {"Authorization": "Bearer unknown"}
    stranger = {"unknown key": lambda _: crowd.http.get("/hot", headers=unknown)}
    writers = [{kind: request} for kind, request in crowd.writes.items()] * 2
    kinds = [*crowd.pages, *stranger, *crowd.writes]
    with (
        getattr(servers[store], fault)(),
        crowd.busy(crowd.pages, crowd.pages | stranger, *writers, pause=0.1) as answers,
    ):
        eventually(lambda: min(Counter(each.kind for each in answers)[k] for k in kinds) >= 2)

    pages = [each for each in answers if each.kind in crowd.pages]
    assert {(each.status, bool(each.body.get("items"))) for each in pages} == {(200, True)}
    assert {each.kind for each in pages if each.body.get("degraded")} == DEGRADED[store]
    strangers = [each for each in answers if each.kind in stranger]
    assert {each.status for each in strangers} == {503 if store == "sql" else 401}
    assert [each[:4] for each in pages + strangers if each.seconds > PAGE_SECONDS] == []

    writes = [each for each in answers if each.kind in crowd.writes]
    assert {(each.kind, each.status // 100, each.retry_after) for each in writes} == {
        (kind, 5, "1") if kind in REFUSED[store] else (kind, 2, None) for kind in crowd.writes
    }
    assert [each[:4] for each in writes if each.seconds > WRITE_SECONDS] == []

    crowd.wait_until_all_is_well()
    for event in (each for each in writes if each.kind == "event" and each.status == 200):
        path = f"/readers/doer{event.number}/hot?limit=100&peek=true"
        assert "a2" not in [item["id"] for item in crowd.http.get(path).json()["items"]]
    tag = f"{store}-{fault}"
    crowd.http.put(f"/articles/{tag}", json={"title": tag, "tags": [tag]}).raise_for_status()
    eventually(lambda: crowd.http.get(f"/readers/bob/hot?tag={tag}").json()["items"])
