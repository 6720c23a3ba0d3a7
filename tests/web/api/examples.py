"""A program that knows only the OpenAPI document, and sends its examples."""

import hmac
import time
from copy import deepcopy

import orjson


def in_path_order(document):
    """Each operation as its method, path and description, with the DELETEs last."""
    found = [
        (method, path, operation)
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    ]
    return sorted(found, key=lambda each: each[0] == "delete")


def in_page_order(document):
    tags = [tag["name"] for tag in document["tags"]]
    return sorted(in_path_order(document), key=lambda each: tags.index(each[2]["tags"][0]))


class Sender:
    """Adds only what Authorize would, and what the links of earlier answers say to."""

    def __init__(self, http, origin, key, public_key, ghost_secret):
        self._http, self._origin, self._linked = http, origin, {}
        self._key, self._public_key, self._ghost_secret = key, public_key, ghost_secret

    def send(self, method, path, operation):
        values, content = {"path": {}, "query": {}}, None
        linked = self._linked.setdefault(operation["operationId"], {})
        for each in operation.get("parameters", ()):
            if each.get("required") or "example" in each:
                assert "example" in each, f"{path} has no example of {each['name']}"
                values[each["in"]][each["name"]] = linked.get(each["name"], each["example"])
        if "requestBody" in operation:
            described = operation["requestBody"]["content"]["application/json"]
            assert "example" in described, f"{path} has no example of its body"
            body = deepcopy(described["example"])
            content = orjson.dumps(body | linked if linked else body)
        headers = {"Origin": self._origin, "User-Agent": "Firefox"}
        schemes = {name for each in operation.get("security", ()) for name in each}
        if "key" in schemes:
            headers["Authorization"] = f"Bearer {self._key}"
        if "public_key" in schemes:
            values["query"]["key"] = self._public_key
        if "ghostSignature" in schemes:
            now = str(round(time.time() * 1000))
            digest = hmac.digest(self._ghost_secret.encode(), content + now.encode(), "sha256")
            headers["X-Ghost-Signature"] = f"sha256={digest.hex()}, t={now}"
        url = self._origin + path.format(**values["path"])
        answer = self._http.request(
            method, url, params=values["query"], content=content, headers=headers
        )
        assert answer.is_success, f"{method} {path}: {answer.text}"
        self._follow(operation["responses"][str(answer.status_code)].get("links", {}), answer)
        return answer

    def _follow(self, links, answer):
        for link in links.values():
            for name, source in (link.get("parameters") or link["requestBody"]).items():
                value = answer.json()[source.removeprefix("$response.body#/")]
                self._linked.setdefault(link["operationId"], {})[name] = value
