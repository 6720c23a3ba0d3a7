"""How drf-spectacular names operations and components, so that generated clients read well."""

import re
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.drainage import warn
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.utils import Direction
from rest_framework.serializers import Serializer

from newsrec.web.api.operation_names import NAMES


class AutoSchema(openapi.AutoSchema):
    def get_operation_id(self) -> str:
        if self._route in NAMES:
            return NAMES[self._route][1]
        warn(f"{self._route} has no name in newsrec/web/api/operation_names.py")
        return super().get_operation_id()

    def get_tags(self) -> list[str]:
        return [NAMES[self._route][0]] if self._route in NAMES else super().get_tags()

    def get_serializer_name(self, serializer: Serializer[Any], direction: Direction) -> str:
        """Returns `Rule` for `RuleFields`. In a request, that becomes `RuleRequest`."""
        return re.sub("(Fields|Request)?(Serializer)?$", "", type(serializer).__name__)

    def _get_request_body(self, direction: Direction = "request") -> Any:
        """Describes the body as required, as it is even where all of its fields are optional."""
        body = super()._get_request_body(direction)  # type: ignore[no-untyped-call]
        return body and body | {"required": True}

    @property
    def _route(self) -> str:
        return f"{self.method} {self.path.partition('/api/v1')[2]}"


class InFull(Serializer[Any]):
    pass  # a base for what is answered with every field, though a request may leave some out


class InFullSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = InFull
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Direction) -> dict[str, Any]:
        schema: dict[str, Any] = auto_schema._map_serializer(
            self.target, direction, bypass_extensions=True
        )
        if direction == "response":
            schema["required"] = sorted(schema["properties"])
        return schema


def in_full(name: str, fields: dict[str, Any]) -> Any:
    """Returns a serializer class for an answer that always has all of these fields."""
    return type(name, (InFull,), fields)
