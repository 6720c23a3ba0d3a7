"""How drf-spectacular names operations and components, so that generated clients read well."""

import re
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.drainage import warn
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.utils import Direction, OpenApiParameter
from rest_framework.serializers import Serializer

from newsrec.web.api.operation_names import NAMES


class AutoSchema(openapi.AutoSchema):
    def get_operation_id(self) -> str:
        if self._route in NAMES:
            return NAMES[self._route].id
        warn(f"{self._route} has no name in newsrec/web/api/operation_names.py")
        return super().get_operation_id()

    def get_tags(self) -> list[str]:
        return [NAMES[self._route].tag] if self._route in NAMES else super().get_tags()

    def get_summary(self) -> str | None:
        return NAMES[self._route].summary if self._route in NAMES else None

    def get_serializer_name(self, serializer: Serializer[Any], direction: Direction) -> str:
        """Returns `Rule` for `RuleFields`. In a request, that becomes `RuleRequest`."""
        return re.sub("(Fields|Request)?(Serializer)?$", "", type(serializer).__name__)

    def get_override_parameters(self) -> list[Any]:
        """Returns any key that goes in the query, since generated clients send only headers'."""
        schemes: list[Any] = [
            OpenApiAuthenticationExtension.get_match(each)
            for each in self.view.get_authenticators()
        ]
        return [
            OpenApiParameter(key["name"], required=True, description=key["description"])
            for key in (scheme.get_security_definition(self) for scheme in schemes)
            if key.get("in") == OpenApiParameter.QUERY
        ]

    def _get_request_body(self, direction: Direction = "request") -> Any:
        """Describes the body as required even if no field is, unless it `may_be_left_out`."""
        body = super()._get_request_body(direction)  # type: ignore[no-untyped-call]
        if body and not getattr(self.get_request_serializer(), "may_be_left_out", False):
            body["required"] = True
        return body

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
