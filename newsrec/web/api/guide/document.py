"""Puts the introduction, the groups, their order and the examples into the OpenAPI document."""

from typing import Any

from newsrec.web.api.guide import examples
from newsrec.web.api.guide.texts import GROUPS, introduction
from newsrec.web.api.operation_names import NAMES

Node = dict[str, Any]

_PLACES = {name.id: place for place, name in enumerate(NAMES.values())}


def add_guide(result: Node, **_: Any) -> Node:
    """Returns the document with its guide. It is one of drf-spectacular's postprocessing hooks."""
    result["info"]["description"] = introduction()
    result["tags"] = [{"name": tag, "description": about} for tag, about in GROUPS.items()]
    found = [
        (path, method, operation)
        for path, operations in result["paths"].items()
        for method, operation in operations.items()
    ]
    found.sort(key=lambda each: _PLACES.get(each[2]["operationId"], len(_PLACES)))
    result["paths"] = {}
    for path, method, operation in found:
        result["paths"].setdefault(path, {})[method] = operation
        _add_examples(path, operation)
    _add_links({operation["operationId"]: operation for _, _, operation in found})
    return result


def _add_examples(path: str, operation: Node) -> None:
    id = operation["operationId"]
    query = {"key": examples.PUBLIC_KEY, **examples.QUERIES.get(id, {})}
    in_path = {
        part.rpartition("{")[2].removesuffix("}"): value
        for part, value in examples.IN_PATHS.items()
        if part in path
    }
    for parameter in operation.get("parameters", ()):
        values = in_path if parameter["in"] == "path" else query
        if parameter["name"] in values:
            parameter["example"] = values[parameter["name"]]
    if id in examples.BODIES:
        operation["requestBody"]["content"]["application/json"]["example"] = examples.BODIES[id]
    if id in examples.REMARKS:
        operation["requestBody"]["description"] = examples.REMARKS[id]


def _add_links(operations: dict[str, Node]) -> None:
    """Links each answer that issues a value to the operations whose examples have its stand-in."""
    for id, operation in operations.items():
        body = examples.BODIES.get(id)
        places = {
            "parameters": {p["name"]: p.get("example") for p in operation.get("parameters", ())},
            "requestBody": body if isinstance(body, dict) else {},
        }
        for stand_in, (issuer, field) in examples.ISSUED.items():
            for place, values in places.items():
                if names := [name for name, value in values.items() if value == stand_in]:
                    operations[issuer]["responses"]["200"].setdefault("links", {})[id] = {
                        "operationId": id,
                        "description": f"Send `{field}` in place of `{stand_in}`.",
                        place: dict.fromkeys(names, f"$response.body#/{field}"),
                        "x-stand-in": stand_in,
                    }
