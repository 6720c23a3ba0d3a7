"""The views that list, read, save and delete editors' rules."""

from typing import Any

from django.core.exceptions import ValidationError as Invalid
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.models import StoredRule
from newsrec.rules import saving as actions
from newsrec.rules.conflicts import conflicts_of
from newsrec.web.api.access import IsEditor, actor_of
from newsrec.web.api.base import Route, json, no_content, ready_site
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.rule_serializers import RULE, RULES, SAVED_RULE, RuleFields
from newsrec.web.api.serializers import or_problem


class RulesView(Route):
    permission_classes = (IsEditor,)

    @extend_schema(responses=or_problem({200: RULES}), operation_id="rules_list")
    def get(self, request: Request) -> HttpResponse:
        """Lists every rule, the latest saved first."""
        rules = StoredRule.objects.select_related("pacing").order_by("-saved_at", "-pk")
        return json({"items": [_described(rule) for rule in rules]})


class RuleView(Route):
    permission_classes = (IsEditor,)

    @extend_schema(responses=or_problem({200: RULE}))
    def get(self, request: Request, name: str) -> HttpResponse:
        """Returns a rule, with its progress if it is a must-know story."""
        if (rule := StoredRule.objects.filter(name=name).first()) is None:
            raise NotFound("There is no such rule.")
        return json(_described(rule))

    @extend_schema(request=RuleFields, responses=or_problem({200: SAVED_RULE, 201: SAVED_RULE}))
    def put(self, request: Request, name: str) -> HttpResponse:
        """Makes or replaces a rule. It acts within two seconds, whatever its `conflicts` say."""
        site_cache, rule = (
            ready_site(request),
            StoredRule(name=name, **fields_of(request, RuleFields)),
        )
        try:
            is_new = actions.save(actor_of(request), rule)
        except Invalid as error:
            raise ValidationError(_by_field(error)) from None
        found = conflicts_of(
            rule.for_engine(), site_cache.snapshot.catalogue, site_cache.policy, clock.now()
        )
        conflicts = [each._asdict() for each in found]
        return json(_described(rule) | {"conflicts": conflicts}, status=201 if is_new else 200)

    @extend_schema(responses=or_problem({204: None}))
    def delete(self, request: Request, name: str) -> HttpResponse:
        """Deletes a rule. It stops acting within two seconds."""
        if not actions.delete(actor_of(request), name):
            raise NotFound("There is no such rule.")
        return no_content()


def _described(rule: StoredRule) -> dict[str, Any]:
    pacing = getattr(rule, "pacing", None)
    return {
        "name": rule.name,
        **{name: [] if name in rule.LISTS else None for name in rule.WRITTEN},
        **actions.written_fields(rule),
        "state": rule.state(clock.now()),
        "saved_at": format_time(rule.saved_at),
        "saved_by": rule.saved_by,
        "progress": pacing and {"active": pacing.active, "reached": pacing.reached},
    }


def _by_field(error: Invalid) -> dict[str, list[str]]:
    """Returns Django's errors by field, each worded to follow its field's name."""
    if not hasattr(error, "error_dict"):
        return {"non_field_errors": error.messages}
    return {name: [f"is refused. {' '.join(said)}"] for name, said in error.message_dict.items()}
