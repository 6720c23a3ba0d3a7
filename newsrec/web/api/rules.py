"""The views that list, read, save and delete editors' rules."""

from typing import Any

from django.core import exceptions
from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec.articles import editions
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.models import StoredRule
from newsrec.rules import saving
from newsrec.rules.conflicts import conflicts_of
from newsrec.web.api.access import actor_of, editions_of
from newsrec.web.api.base import EditorRoute, json, no_content, operation, ready_site
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.rule_serializers import RULE, RULES, SAVED_RULE, RuleFields


class RulesView(EditorRoute):
    @operation({200: RULES})
    def get(self, request: Request) -> HttpResponse:
        """Lists every rule within the key's editions, the latest saved first."""
        rules = _rules(request).select_related("pacing").order_by("-saved_at", "-pk")
        return json({"items": [_described(rule) for rule in rules]})


class RuleView(EditorRoute):
    @operation({200: RULE})
    def get(self, request: Request, name: str) -> HttpResponse:
        """Returns a rule, with its progress if it is a must-know story."""
        if (rule := _rules(request).filter(name=name).first()) is None:
            raise NotFound("There is no such rule.")
        return json(_described(rule))

    @operation({200: SAVED_RULE, 201: SAVED_RULE}, request=RuleFields)
    def put(self, request: Request, name: str) -> HttpResponse:
        """Makes or replaces a rule. It acts within two seconds, whatever its `conflicts` say."""
        site_cache = ready_site(request)
        rule = StoredRule(name=name, **fields_of(request, RuleFields))
        try:
            is_new = saving.save(actor_of(request), rule)
        except exceptions.ValidationError as error:
            raise ValidationError(_by_field(error)) from None
        except UserError as error:
            raise ValidationError(str(error)) from None
        catalogue, bound = site_cache.snapshot.catalogue, editions_of(request)
        found = conflicts_of(rule.for_engine(), catalogue, site_cache.policy, clock.now(), bound)
        conflicts = [each._asdict() for each in found]
        return json(_described(rule) | {"conflicts": conflicts}, status=201 if is_new else 200)

    @operation({204: None})
    def delete(self, request: Request, name: str) -> HttpResponse:
        """Deletes a rule. It stops acting within two seconds."""
        if not saving.delete(actor_of(request), name):
            raise NotFound("There is no such rule.")
        return no_content()


def _rules(request: Request) -> QuerySet[StoredRule]:
    return editions.rows_within(editions_of(request), StoredRule.objects.all())


def _described(rule: StoredRule) -> dict[str, Any]:
    pacing = getattr(rule, "pacing", None)
    return {
        "name": rule.name,
        **{name: [] if name in rule.LISTS else None for name in rule.WRITTEN},
        **saving.written_fields(rule),
        "state": rule.state(clock.now()),
        "saved_at": format_time(rule.saved_at),
        "saved_by": rule.saved_by,
        "progress": pacing and {"active": pacing.active, "reached": pacing.reached},
    }


def _by_field(error: exceptions.ValidationError) -> dict[str, list[str]]:
    """Returns Django's errors by field, each worded to follow its field's name."""
    if not hasattr(error, "error_dict"):
        return {"non_field_errors": error.messages}
    return {name: [f"is refused. {' '.join(said)}"] for name, said in error.message_dict.items()}
