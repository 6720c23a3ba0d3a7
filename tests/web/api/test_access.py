"""Keys and roles, on every route in the OpenAPI document, but those with a secret of their own."""

import re

import pytest
from rest_framework.test import APIRequestFactory

from newsrec.accounts import keys
from newsrec.models import ApiKey
from newsrec.web.api.access import IsEditor
from newsrec.web.api.base import Route, no_content
from newsrec.web.state import ENVIRON_KEY

EDITORS = re.compile("/experiments|/rules|/why/|/breaking|/webhooks|/reader-feeds|/notices")
OWN_SECRET = ("/api/v1/widget/", "/api/v1/hooks/ghost", "/api/v1/reader-feeds/")


def statuses(site, authorization, chosen=bool):
    paths = site.get("/schema")["paths"]
    assert len(paths) >= 7
    return {
        site.http.request(
            method,
            "http://127.0.0.1" + re.sub(r"\{\w+}", "x", path),
            headers={"Authorization": authorization},
        ).status_code
        for path, methods in paths.items()
        if chosen(path) and not path.startswith(OWN_SECRET)
        for method in methods
    }


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer nr_wrong", "Basic YTpi"])
def test_no_route_answers_without_a_right_key(site, authorization):
    assert statuses(site, authorization) == {401}


@pytest.mark.parametrize("role", ["server", "editor", "admin"])
def test_a_new_key_works_at_once_on_every_route_of_its_role(site, role):
    site.state.key_cache.refresh()
    key = f"Bearer {keys.create('new', role)}"
    assert statuses(site, key, lambda path: not EDITORS.search(path)) == {200, 204, 400, 404}
    editors = statuses(site, key, EDITORS.search)
    assert editors == ({403} if role == "server" else {200, 204, 400, 404})


def test_a_public_key_is_refused_on_every_route(site):
    assert statuses(site, f"Bearer {keys.create('new', 'public')}") == {403}


def test_an_editors_route_refuses_a_servers_key(site):
    class ForEditors(Route):
        permission_classes = (IsEditor,)

        def get(self, request):
            return no_content()

    def status(role):
        headers = {"Authorization": f"Bearer {keys.create(role, role)}"}
        request = APIRequestFactory().get("/", headers=headers, **{ENVIRON_KEY: site.state})
        return ForEditors.as_view()(request).status_code

    assert (status("editor"), status("server")) == (204, 403)


def test_a_revoked_key_stops_at_the_next_refresh(site):
    site.state.key_cache.refresh()
    keys.revoke("tests")
    site.state.key_cache.refresh()
    answer = site.http.get("/hot")
    assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_a_key_itself_is_not_stored(site):
    key = keys.create("secret", "server")
    assert key not in str(list(ApiKey.objects.values()))
