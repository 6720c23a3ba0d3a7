"""Pages as `up` serves them: on the event loop, with their Redis commands sent together."""

import asyncio
import threading
from collections import Counter

import httpx
import pytest

from newsrec.accounts import keys
from newsrec.base.config import config
from newsrec.engine import scoring
from newsrec.storage import deadlines, redis, results
from newsrec.web.server.bodies import BodyLimits
from newsrec.web.server.bridge import Bridge
from newsrec.web.server.site import SiteApplication
from newsrec.web.widget import passes

PAPER = "https://paper.example"


@pytest.fixture
def at_once(site):
    """Asks for these paths together, or posts modules to them, and gives the answers in order."""
    bridge = Bridge(SiteApplication(config(), site.state), threads=1, limits=BodyLimits(1000))
    site.state.key_cache.refresh()

    def ask(paths, key=None, modules=None, **fields):
        method, body = ("POST", {"modules": modules, **fields}) if modules else ("GET", None)
        headers = {"Authorization": f"Bearer {key}"} if key else site.http.headers
        headers = {**headers, "Origin": PAPER, "User-Agent": "Firefox"}

        async def run():
            transport = httpx.ASGITransport(bridge)
            async with httpx.AsyncClient(transport=transport, headers=headers) as client:
                urls = (f"http://127.0.0.1/api/v1{path}" for path in paths)
                return await asyncio.gather(*(client.request(method, u, json=body) for u in urls))

        return asyncio.run(run())

    return ask


def ids_of(answer):
    return [item["id"] for item in answer.raise_for_status().json()["items"]]


def test_overlapping_pages_share_their_round_trips_and_get_their_own_replies(
    site, at_once, monkeypatch
):
    articles = site.stock(10)
    site.send(*((f"r{n}", article, "read") for n, article in enumerate(articles)))
    site.settle()
    at_once(["/readers/r0/hot?peek=true", "/readers/other/hot"])  # so that Redis has the script
    trips, ask = [], redis._replies
    monkeypatch.setattr(redis, "_replies", lambda sent: trips.append(sent) or ask(sent))

    answers = at_once([f"/readers/r{n}/recommended" for n in range(10)])

    assert [set(articles) - set(ids_of(answer)) for answer in answers] == [{a} for a in articles]
    assert [len(trip) for trip in trips] == [10, 10]


def test_one_readers_overlapping_pages_repeat_nothing_and_are_ranked_once(
    site, at_once, monkeypatch
):
    site.stock(220)
    site.page("ann")
    sent, ask = [], redis._replies
    monkeypatch.setattr(redis, "_replies", lambda some: sent.extend(some) or ask(some))

    answers = at_once(["/readers/ann/recommended", "/readers/ann/hot"] * 10)

    assert len({id for answer in answers for id in ids_of(answer)}) == 200
    assert Counter(command[0] for command in sent) == {"GET": 20, "EVALSHA": 20}


def test_a_page_whose_ranking_fails_takes_none_of_those_that_overlap_it(site, at_once, monkeypatch):
    site.stock(30)
    site.send(*((reader, "a000", "read") for reader in ("ann", "unlucky", "bob")))
    site.settle()
    score = scoring.weighted_scores

    def scores(context, features):
        return 1 / 0 if context.query.reader.id == "unlucky" else score(context, features)

    monkeypatch.setattr(scoring, "weighted_scores", scores)
    monkeypatch.setattr(results, "stored_list", lambda _: [30])
    answers = at_once([f"/readers/{id}/recommended" for id in ("ann", "unlucky", "bob")])

    assert [len(ids_of(answer)) for answer in answers] == [10, 10, 10]
    firsts = [answer.json()["items"][0]["source"] for answer in answers]
    assert [source == "stored" for source in firsts] == [False, True, False]


def test_what_needs_sql_is_read_on_another_thread(site, at_once):
    site.stock(30)
    site.http.put("/readers/ann/follows/bob").raise_for_status()
    site.send(("bob", "a029", "like"), ("ann", "a000", "read"))
    site.settle()
    redis.forget_all()

    [answer] = at_once(["/readers/ann/recommended?limit=30"], key=keys.create("new", "server"))

    assert not answer.json()["degraded"]
    assert "a000" not in ids_of(answer)
    assert {item["id"] for item in answer.json()["items"] if item["context"] == ["bob"]} == {"a029"}


def test_overlapping_layouts_share_their_round_trips(site, at_once, monkeypatch):
    site.stock(10)
    paths, modules = [f"/readers/r{n}/layout" for n in range(10)], [{"name": "top"}]
    at_once(paths, modules=modules)
    trips, ask = [], redis._replies
    monkeypatch.setattr(redis, "_replies", lambda sent: trips.append(sent) or ask(sent))

    answers = at_once(paths, modules=modules)

    assert [len(answer.json()["modules"][0]["items"]) for answer in answers] == [10] * 10
    assert [len(trip) for trip in trips] == [10, 10]


def test_a_layout_by_token_reads_sql_and_mongodb_on_other_threads(site, at_once):
    site.stock(12)
    site.send(("ann", "a000", "read"))
    site.settle()
    token = site.http.post("/readers/ann/token").json()["token"]
    redis.forget_all()
    modules = [
        {"name": "beside", "list": "related", "article_id": "unknown"},
        {"name": "new", "list": "latest", "limit": 2},
        {"name": "most read", "list": "hot", "limit": 2},
        {"name": "rest"},
    ]

    [answer] = at_once(["/readers/ann/layout"], key=token, modules=modules)

    page = answer.raise_for_status().json()
    shown = [item["id"] for module in page["modules"] for item in module["items"]]
    assert (page["degraded"], len(set(shown)), "a000" in shown) == (False, 11, False)


def test_the_widget_and_related_lists_ask_only_redis(site, at_once, monkeypatch):
    site.stock(8)
    site.http.put("/articles/own", json={"title": "Own", "url": f"{PAPER}/own"}).raise_for_status()
    site.settle()
    key = keys.create("widget", "public", origins=[PAPER], **keys.limits("public", None, None))
    site.state.key_cache.refresh()
    page = {"reader": passes.new_pass(), "url": f"{PAPER}/own/?utm_source=mail"}
    modules, path = [{"name": "below", "list": "related"}], f"/widget/layout?key={key}"
    at_once([path], modules=modules, **page)  # the visitor's first page reads the log
    monkeypatch.setattr(deadlines._Store, "read", None)

    [widget], [related] = (
        at_once([path], modules=modules, **page),
        at_once(["/articles/own/related"]),
    )

    [module] = widget.raise_for_status().json()["modules"]
    assert (module["list"], [item["id"] for item in module["items"]]) == (
        "related",
        ids_of(related),
    )
    assert len(module["items"]) == 8


def test_without_redis_each_page_in_a_greenlet_is_degraded(site, at_once, redis_down):
    site.stock(12)
    with redis_down():
        answers = at_once(["/readers/ann/recommended", "/readers/bob/hot"])
    assert [(a.json()["degraded"], len(ids_of(a))) for a in answers] == [(True, 10)] * 2


def test_pages_in_greenlets_refuse_what_other_routes_refuse(at_once):
    assert at_once(["/hot"], key="wrong")[0].status_code == 401
    assert at_once(["/readers/ann/hot?limit=0"])[0].status_code == 400


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/api/v1/readers/a/hot"),
        ("POST", "/api/v1/readers/a/layout"),
        ("POST", "/api/v1/widget/layout"),
        ("GET", "/api/v1/articles/a/related"),
        ("GET", "/desk/"),
    ],
)
def test_stuck_writes_hold_up_nothing_else(method, path):
    unstuck = threading.Event()

    def application(environ, start_response):
        status = "200 OK" if environ["REQUEST_METHOD"] != "PUT" or unstuck.wait(20) else "500 Late"
        start_response(status, [])
        return []

    async def run():
        transport = httpx.ASGITransport(Bridge(application, threads=1, limits=BodyLimits(10)))
        async with httpx.AsyncClient(transport=transport, base_url="http://site") as client:
            write = asyncio.create_task(client.put("/api/v1/articles/a"))
            await asyncio.sleep(0.01)
            other = await client.request(method, path)
            unstuck.set()
            return other.status_code, (await write).status_code

    assert asyncio.run(run()) == (200, 200)
