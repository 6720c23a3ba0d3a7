"""A body that never ends is given up, and all bodies together take bounded memory."""

import asyncio
import threading

import httpx

from newsrec.web.server.bodies import REQUEST_BYTES, BodyLimits
from newsrec.web.server.bridge import Bridge

SIZE = 1_000_000
ROOM_FOR_TWO = 2 * (SIZE + REQUEST_BYTES)


def count_bytes(environ, start_response):
    start_response("200 OK", [])
    return [environ["CONTENT_LENGTH"].encode()]


def client(application=count_bytes, **limits):
    bridge = Bridge(application, threads=1, limits=BodyLimits(SIZE, **limits))
    return httpx.AsyncClient(transport=httpx.ASGITransport(bridge), base_url="http://localhost")


def run(scene):
    return asyncio.run(asyncio.wait_for(scene, 30))


async def stalled(size):
    yield b"x" * size
    await asyncio.Event().wait()


async def trickled(size, parts):
    for _ in range(parts):
        yield b"x" * size
        await asyncio.sleep(0.001)


def test_a_body_that_stops_is_given_up_however_much_has_come():
    answer = run(client(pause=0.05, rate=1).post("/", content=stalled(SIZE)))
    assert (answer.status_code, answer.json()["title"]) == (408, "Request Timeout")


def test_a_body_that_trickles_is_given_up():
    assert (
        run(client(pause=0.1, rate=10**6).post("/", content=trickled(1, SIZE))).status_code == 408
    )


def test_the_oldest_unfinished_bodies_give_way_to_a_whole_one():
    async def scene():
        http = client(memory=ROOM_FOR_TWO)
        halves = [asyncio.create_task(http.post("/", content=stalled(SIZE))) for _ in range(5)]
        evicted = await asyncio.gather(*halves[:3])
        assert {(each.status_code, each.headers["Retry-After"]) for each in evicted} == {(503, "1")}
        for _ in range(3):
            assert (await http.post("/", content=trickled(SIZE // 4, 4))).text == str(SIZE)
        assert ((await halves[3]).status_code, halves[4].done()) == (503, False)

    run(scene())


def test_bodies_that_wait_for_a_thread_count_too_but_hold_up_no_other_kind():
    store_is_back = threading.Event()

    def application(environ, start_response):
        if environ["REQUEST_METHOD"] == "POST":
            store_is_back.wait(30)
        return count_bytes(environ, start_response)

    async def scene():
        http = client(application, memory=ROOM_FOR_TWO)
        posts = [asyncio.create_task(http.post("/", content=b"x" * SIZE)) for _ in range(3)]
        assert ((await posts[2]).status_code, (await http.get("/")).status_code) == (503, 200)
        store_is_back.set()
        assert [(await each).status_code for each in posts[:2]] == [200, 200]
        assert (await http.post("/", content=b"x" * SIZE)).status_code == 200

    run(scene())
