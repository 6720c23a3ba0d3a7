"""What tests of a running site do to it, through its commands and its API."""

import json
from contextlib import contextmanager

from tests.support import web_server
from tests.support.processes import eventually


@contextmanager
def serving(installation, *arguments):
    with installation.up(*arguments) as running:
        with running.client(installation.editors_key()) as http:
            yield http
        assert "Traceback" not in running.output
    assert (running.process.returncode, installation.processes()) == (0, [])
    assert list(installation.home.glob("*.sqlite3-wal")) == []


def ids(http, path, **options):
    answer = http.get(path, params=options).raise_for_status().json()
    return [item["id"] for item in answer["items"]]


def send(http, readers, article, kind):
    events = [{"reader_id": id, "article_id": article, "type": kind} for id in readers]
    http.post("/events", json=events).raise_for_status()


def load(installation, kind, rows):
    path = installation.home / f"{kind}.json"
    path.write_text(json.dumps(rows))
    return json.loads(installation.call("import", kind, path, "--json").stdout)


def export(installation, kind):
    path = installation.home / "out.json"
    installation.call("export", kind, "--out", path)
    return json.loads(path.read_text())


def check_friends(installation, http, article):
    """From a file of follows to suggestions, a page's reason, the inbox and a webhook."""
    pairs = [("fan", "pal1"), ("fan", "pal2"), ("pal1", "star"), ("pal2", "star")]
    rows = [{"reader_id": reader, "followed_id": other} for reader, other in pairs]
    assert load(installation, "follows", rows)["added"] == 4
    [suggested] = http.get("/readers/fan/who-to-follow").json()["items"]
    assert (suggested["id"], suggested["context"]) == ("star", ["pal1", "pal2"])
    with web_server.running(web_server.Server()) as receiver:
        http.put("/webhooks/cms", json={"url": receiver.serve("/", "")}).raise_for_status()
        send(http, ["pal1", "pal2"], article, "share")
        [told] = eventually(lambda: http.get("/readers/fan/notifications").json()["items"])
        assert (told["article_id"], told["context"]) == (article, ["pal1", "pal2"])
        assert json.loads(eventually(lambda: receiver.visits)[0].body)["data"]["to"] == "fan"
    http.delete("/webhooks/cms").raise_for_status()
    page = http.get("/readers/fan/recommended?limit=100&peek=true").json()["items"]
    assert [item["id"] for item in page if item["source"] == "friends"] == [article]


def stock(installation, count, prefix="a"):
    names = [f"{prefix}{number:03}" for number in range(count)]
    rows = [{"id": id, "title": id, "category": prefix} for id in names]
    assert load(installation, "articles", rows)["added"] == count
    return names
