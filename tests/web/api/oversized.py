"""Requests far past each limit, and beside each one that is just within it."""

from typing import NamedTuple

import orjson

from tests.web.api.serving import ARMS

READ = {"reader_id": "eve", "article_id": "a1", "type": "read"}
BODY_BYTES = 8 * 2**20
LONG = 8_000_000


class Limit(NamedTuple):
    route: str
    within: object  # a body, or with GET a query
    past: object
    status: int
    says: str

    def send(self, http, content):
        method, path = self.route.split()
        if method == "GET":
            return http.get(f"{path}?{content}")
        body = content if isinstance(content, bytes) else orjson.dumps(content)
        return http.request(method, path, content=body)


def _article(field, within, past, says):
    fields = ({"title": "Long", field: value} for value in (within, past))
    return Limit("PUT /articles/long", *fields, 400, says)


def _nested(depth):
    return orjson.Fragment("[" * depth + "]" * depth)


def limits():
    title = b'{"title": "Long"}'
    rule = {"action": "bury"}
    return {
        "body": Limit(
            "PUT /articles/long", title.ljust(BODY_BYTES), title.ljust(BODY_BYTES + 1), 413, "bytes"
        ),
        "body of 30 MB": Limit(
            "PUT /articles/long", title.ljust(BODY_BYTES), title.ljust(30_000_000), 413, "bytes"
        ),
        "widget's body": Limit(
            "POST /widget/picks", b"{}".ljust(32_768), b"{}".ljust(LONG), 413, "32,768"
        ),
        "experiment's body": Limit(
            "PUT /experiments/one",
            orjson.dumps({"arms": ARMS}).ljust(262_144),
            {"arms": [{}] * 2_000_000},
            413,
            "262,144",
        ),
        "events": Limit("POST /events", [READ] * 1000, [{}] * 2_700_000, 413, "1,000"),
        "rule's articles": Limit(
            "PUT /rules/long",
            rule | {"articles": [f"b{number}" for number in range(500)]},
            rule | {"articles": [1] * 4_000_000},
            400,
            "10,000 values",
        ),
        "options": Limit("GET /hot", "&".join(["tag=a"] * 1000), "&tag=a" * 9000, 400, "1,000"),
        "article's text": _article("body", "word " * 200_000, "x" * LONG, "1,000,000"),
        "tags": _article("tags", ["tag"] * 200, [1] * 4_000_000, "10,000 values"),
        "tags as Python's": _article("tags", str(["t"] * 200), str(["t"] * 1_500_000), "limit is"),
        "extra": _article("extra", {"a": "x" * 4088}, [{}] * 2_700_000, "10,000 values"),
        "extra as text": _article("extra", "[1]", "[" + "{}," * 2_700_000 + "1]", "4,096"),
        "field's depth": _article("extra", _nested(254), _nested(255), "254 deep"),
        "body's depth": _article("other", _nested(1000), _nested(4_000_000), "depth limit"),
        "time": _article("expires_at", "1 May 2999".ljust(200), "1(" * 4_000_000, "limit is 200"),
        "number": _article("score", "0" * 400, "1 000" * 1_500_000, "the limit is 400"),
    }
