"""No request makes a real web process fail, on PostgreSQL, which is the stricter database."""

import random
import re
from urllib.parse import quote

import orjson
import psutil
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.notifications.push.receivers import Browser
from tests.web.api.oversized import limits
from tests.web.api.serving import ARMS, ARTICLES, ORIGIN, READERS, serving

HEADROOM = 600_000_000
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]
# Values that a generator seldom comes upon, and that a parser or a store may choke on.
ODD = ["\0", "İ" * 256, 2**63, -1e308, orjson.Fragment("[" * 1000 + "]" * 1000)]


@pytest.fixture(scope="module")
def served(tmp_path_factory, postgres_server):
    home = tmp_path_factory.mktemp("home")
    with serving(home, database_url=postgres_server.new_database()) as served:
        cap = served.worker.memory_info().data + HEADROOM
        served.worker.rlimit(psutil.RLIMIT_DATA, (cap, cap))
        yield served


@pytest.fixture(scope="module")
def schema(served):
    schema = schemathesis.openapi.from_dict(served.http.get("/schema").json())
    schema.config.update(base_url=served.running.url)
    return schema


def test_input_past_a_limit_is_refused_within_a_cap_on_memory(served):
    for name, limit in limits().items():
        assert limit.send(served.http, limit.within).is_success, name
        stored = served.http.get("/articles/long").json()
        refusal = limit.send(served.http, limit.past)
        assert refusal.status_code == limit.status, name
        assert limit.says in refusal.json()["detail"], name
        assert served.http.get("/articles/long").json()["version"] == stored["version"], name
    assert served.worker.is_running()
    served.http.delete("/articles/long").raise_for_status()


def good_bodies(served):
    reader, time = served.new_pass(), "2024-03-30T18:05:00Z"
    arm = ARMS[0] | {"settings": {"fresh_hours": 2}, "model": 0, "with_rules": ["one"]}
    event = {"reader_id": "bo", "article_id": "a1", "type": "read", "time": time, "position": 1}
    article = {"title": "A", "url": "/a", "category": "b", "author": "C", "tags": ["d"], "score": 1}
    return {
        "PUT /articles/odd": article | {"published_at": time, "extra": {"e": 1}},
        "PUT /readers/bo": {"age": 30, "gender": "f", "region": "north", "timezone": "UTC"},
        "POST /events": [event | {"dwell_seconds": 1, "request_id": "r", "region": "north"}],
        "POST /readers/bo/merge": {"from": "anonymous"},
        "PUT /readers/bo/social": {"name": "Bo", "notifications": True},
        "PUT /readers/bo/highlights": {"email": "bo@example.com", "hour": 7, "language": "en"},
        "POST /readers/bo/notifications": {},
        "POST /readers/bo/live": {"article_id": "a1"},
        "POST /readers/bo/push-subscriptions": Browser("https://push.example/1").subscription,
        "POST /breaking": {"article_id": "a1"},
        "PUT /webhooks/one": {"url": "https://hooks.example/1"},
        "PUT /rules/one": {"action": "boost", "tags": ["d"], "strength": 2, "starts_at": time},
        "PUT /rules/two": {"action": "pin", "articles": ["a1"], "position": 2, "note": "n"},
        "PUT /experiments/two": {"arms": [arm, ARMS[1]], "layer": "l", "guards": {}, "note": "n"},
        "POST /widget/picks": {"list": "related", "url": f"{ORIGIN}/a1", "reader": reader}
        | {"locale": "en", "surface": "s"},
        "POST /widget/events": {"reader": reader, "events": [{"type": "read", "article_id": "a1"}]},
    }


def spoiled(value, odd):
    """Each way to put the odd value in the place of one part."""
    yield odd
    if isinstance(value, dict):
        yield from (value | {key: each} for key in value for each in spoiled(value[key], odd))
    elif isinstance(value, list):
        yield from ([each, *value[1:]] for each in spoiled(value[0], odd))


def test_no_odd_value_in_a_good_body_is_a_failure(served):
    failures = []
    for route, body in good_bodies(served).items():
        assert served.http.request(*route.split(), json=body).is_success, route
        for content in (orjson.dumps(each) for odd in ODD for each in spoiled(body, odd)):
            answers = [served.http.request(*route.split(), content=content)]
            if answers[0].is_success:  # then what was stored must not break a page
                answers.append(served.http.get("/readers/bo/recommended?peek=true"))
            if any(answer.is_server_error for answer in answers):
                failures.append((route, re.sub(r"(.)\1{9,}", r"\1…", content.decode())))
    assert failures == []


def known_id(path, name, chance):
    if name == "article" or "/articles/" in path:
        return chance.choice(ARTICLES)
    return chance.choice(READERS) if "/readers/" in path else "one"


@pytest.mark.parametrize("mode", GenerationMode)
def test_generated_requests_get_the_answers_that_the_document_describes(
    served, schema, mode, pytestconfig
):
    chance, statuses, examples = random.Random(0), set(), pytestconfig.getoption("examples")
    for operation in (found.ok() for found in schema.get_all_operations()):
        takes_input = operation.body or operation.query or operation.path_parameters
        if mode.is_negative and not takes_input:
            continue

        @settings(
            max_examples=examples,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(case=operation.as_strategy(generation_mode=mode))
        def ask(case):
            if case.method != "DELETE" and chance.random() < 0.7:
                case.path_parameters = {
                    name: quote(known_id(case.path, name, chance)) for name in case.path_parameters
                }
            key = {"key": served.public_key} if "/widget/" in case.path else None
            answer = case.call(headers=dict(served.http.headers), params=key)
            case.validate_response(answer, checks=CHECKS)
            if case.path.endswith("/hooks/ghost"):  # which takes a signature, and no key
                assert answer.status_code == 401
            elif case.path.endswith("/widget/sign-in"):  # whose token is made up
                assert answer.status_code in (400, 401, 403)
            else:
                statuses.add(answer.status_code)

        ask()
    if mode.is_negative:  # which spoils the key too
        assert statuses >= {400, 401}
    else:
        assert statuses >= {200, 201, 204, 400, 404} and 401 not in statuses
