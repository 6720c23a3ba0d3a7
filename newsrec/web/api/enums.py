"""Names the OpenAPI document's enums, so that a client has one type for each.

drf-spectacular's own hook leaves out query options, and names an enum after a field that has it.
"""

from collections.abc import Collection
from typing import Any, get_args

from django.conf import settings
from rest_framework.serializers import ChoiceField

from newsrec.articles.corrections import Kind as NoticeKind
from newsrec.articles.fields import ARTICLES
from newsrec.engine.layouts import ModuleList
from newsrec.files.columns import EVENT_TYPES
from newsrec.models import Experiment, HeadlineTest
from newsrec.models.experiment_design import Unit
from newsrec.models.push import Cause
from newsrec.reports.groupings import GROUPINGS
from newsrec.rules.why import Stage
from newsrec_core.rule import Action, ListName

_ENUMS: dict[str, Collection[str]] = {
    "Access": ARTICLES["access"].choices,
    "ArticleKind": ARTICLES["kind"].choices,
    "EventType": EVENT_TYPES,
    "ExperimentState": Experiment.State.values,
    "ExperimentUnit": get_args(Unit),
    "HeadlineTestEnding": HeadlineTest.Ending.values,
    "HeadlineTestState": ("running", "ended"),
    "Language": dict(settings.LANGUAGES),
    "ModuleList": get_args(ModuleList),
    "NoticeKind": get_args(NoticeKind),
    "NotificationKind": Cause.values,
    "Recommender": ("als", "rules"),
    "ReportGrouping": GROUPINGS,
    "RuleAction": get_args(Action),
    "RuleList": get_args(ListName),
    "RuleState": ("scheduled", "live", "ended"),
    "Stage": get_args(Stage),
    "TopicKind": ("category", "tag", "keyword"),
    "TrendKind": ("topic", "story"),
    "WidgetEventType": ("impression", "read", "paywall", "register", "subscribe"),
    "WidgetMarkName": ("sponsored", "pick", "updated", "paid"),
}
_NAMES = {frozenset(values): name for name, values in _ENUMS.items()}
_NULL = {"enum": [None], "nullable": True}  # in OpenAPI 3.0, `nullable` doesn't widen an enum


def choice_of(name: str) -> ChoiceField:
    """Returns a field that describes a value of the named enum."""
    return ChoiceField(list(_ENUMS[name]))


def name_enums(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Returns the document with a component for each enum, and references in its places."""
    components: dict[str, Any] = {}

    def referring(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(referring, node))
        if not isinstance(node, dict):
            return node
        rest = {key: referring(value) for key, value in node.items() if key != "x-spec-enum-id"}
        values = [value for value in node.get("enum", ()) if value is not None]
        if not (name := _NAMES.get(frozenset(values))):
            return rest
        components[name] = {"type": rest.pop("type"), "enum": list(_ENUMS[name])}
        del rest["enum"]
        reference = {"$ref": f"#/components/schemas/{name}"}
        if rest.get("nullable"):
            return rest | {"oneOf": [reference, _NULL]}
        return rest | {"allOf": [reference]} if rest else reference

    document: dict[str, Any] = referring(result)
    schemas = document["components"]["schemas"] | components
    document["components"]["schemas"] = dict(sorted(schemas.items()))
    return document
