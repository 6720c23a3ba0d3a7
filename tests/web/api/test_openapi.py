"""The OpenAPI document, and the page that shows it."""

import re

import pytest
from django.core.management import call_command

pytestmark = pytest.mark.slow


def test_the_document_is_valid_and_is_made_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "api.yaml")


def test_the_document_names_the_fields_that_answers_have(site):
    site.stock(1)
    site.profile("ann")
    shapes = site.get("/schema")["components"]["schemas"]
    page = site.page("ann")
    answers = {
        "Page": page,
        "Pick": page["items"][0],
        "HotCard": site.get("/hot")["items"][0],
        "Article": site.get("/articles/a000"),
        "Reader": site.get("/readers/ann"),
        "Recorded": site.send(),
    }
    for name, answer in answers.items():
        assert answer.keys() == shapes[name]["properties"].keys(), name


def test_the_page_needs_no_key_and_no_other_host(site):
    del site.http.headers["Authorization"]
    html = site.http.get("/docs").raise_for_status().text
    links = re.findall(r'(?:src|href)="([^"]+)"', html)
    assert len(links) >= 3
    for link in links:
        assert link.startswith("/")
        site.http.get(f"http://127.0.0.1{link}").raise_for_status()
