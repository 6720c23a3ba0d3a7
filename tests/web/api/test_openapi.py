"""The OpenAPI document, and the page that shows it."""

import re

import pytest
from django.core.management import call_command

from newsrec.web.api.operation_names import NAMES

pytestmark = pytest.mark.slow


def schemas_in(node, path=()):
    """Every object in a part of the document, with the keys that lead to it."""
    if isinstance(node, dict):
        yield path, node
    if isinstance(node, dict | list):
        for key, inner in node.items() if isinstance(node, dict) else enumerate(node):
            yield from schemas_in(inner, (*path, key))


def test_the_document_is_valid_and_is_made_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "api.yaml")


def test_the_document_requires_the_fields_that_answers_have(site):
    site.stock(1)
    site.profile("ann")
    shapes = site.get("/schema")["components"]["schemas"]
    page = site.page("ann")
    layout = site.http.post("/readers/bo/layout", json={"modules": [{"name": "top"}]}).json()
    rule = site.http.put("/rules/one", json={"action": "pin", "articles": ["a000"]}).json()
    arms = [{"name": "old", "share": 0.5}, {"name": "new", "share": 0.5}]
    experiment = site.http.put("/experiments/one", json={"arms": arms}).json()
    answers = {
        "Layout": layout,
        "LayoutPick": layout["modules"][0]["items"][0],
        "SavedRule": rule,
        "Experiment": experiment,
        "Arm": experiment["arms"][0],
        "Social": site.get("/readers/ann/social"),
        "Page": page,
        "Pick": page["items"][0],
        "HotCard": site.get("/hot")["items"][0],
        "Article": site.get("/articles/a000"),
        "Reader": site.get("/readers/ann"),
        "SiteReport": site.get("/reports"),
        "ReportTotal": site.get("/reports")["total"],
        "Recorded": site.send(),
    }
    for name, answer in answers.items():
        assert answer.keys() == set(shapes[name]["required"]), name
        optional = {"ignored"} if name == "Recorded" else set()
        assert shapes[name]["properties"].keys() - answer.keys() == optional, name


def test_every_enum_is_named_and_only_free_form_objects_are_untyped(site):
    document = site.get("/schema")
    found = list(schemas_in(document))
    enums = [path for path, schema in found if schema.get("enum", [None]) != [None]]
    assert [path for path in enums if path[:-1] != ("components", "schemas")] == []
    untyped = {path[2::2] for path, schema in found if schema.get("additionalProperties") == {}}
    assert {path[:2] for path in untyped} == {
        ("Arm", "settings"),
        ("ArmRequest", "settings"),
        ("GhostDeliveryRequest", "post"),
        ("WordPressBatchRequest", "posts"),
    }


def test_every_name_is_an_operations(site):
    routes = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, operations in site.get("/schema")["paths"].items()
        for method in operations
    }
    assert routes == NAMES.keys()


def test_the_page_needs_no_key_and_no_other_host(site):
    del site.http.headers["Authorization"]
    html = site.http.get("/docs").raise_for_status().text
    links = re.findall(r'(?:src|href)="([^"]+)"', html)
    assert len(links) >= 3
    for link in links:
        assert link.startswith("/")
        site.http.get(f"http://127.0.0.1{link}").raise_for_status()
