"""Refuses query options that a route would ignore, going by the route's OpenAPI schema."""

from collections.abc import Mapping

from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework.exceptions import ValidationError
from rest_framework.views import APIView

# Whether each option may be repeated, keyed by its name.
Known = Mapping[str, bool]

_by_handler: dict[tuple[type[APIView], str], Known] = {}


def options_of(view: APIView, method: str) -> Known:
    """Returns the query options in the handler's schema."""
    if (known := _by_handler.get((type(view), method))) is None:
        schema = getattr(view, method).kwargs["schema"]()
        schema.view, schema.method = view, method.upper()
        known = _by_handler[type(view), method] = {
            parameter.name: bool(parameter.many)
            for parameter in schema.get_override_parameters()
            if parameter.location == Parameter.QUERY
        }
    return known


def check_options(given: QueryDict, known: Known) -> None:
    """Raises ValidationError for an unknown option, or for two values where one is taken."""
    for name, values in given.lists():
        if name not in known:
            choices = ", ".join(known) or "none"
            raise ValidationError({name[:100]: [f"is no option of this route; it takes {choices}"]})
        if len(values) > 1 and not known[name] and len(set(values)) > 1:
            raise ValidationError({name: ["takes only one value"]})
