"""Serializers for the requests and responses about experiments."""

from typing import Any, get_args

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers as s

from newsrec.experiments.metrics import metrics_of
from newsrec.experiments.statistics import ArmComparison
from newsrec.files.columns import READERS, Column
from newsrec.models.experiment_design import MOST_ARMS, Design, Unit
from newsrec.web.api.auto_schema import InFull, in_full
from newsrec.web.api.bodies import refuse_unknown
from newsrec.web.api.column_serializers import ColumnSerializerField
from newsrec.web.api.enums import choice_of

_ANSWERED = ("name", "state", "started_at", "since", "ended_at", "shipped_arm")
NAME = Column("name", "id", required=True, max_length=100)


def _rules(help_text: str) -> Any:
    child = ColumnSerializerField(READERS["id"])
    return s.ListField(child=child, max_length=20, required=False, help_text=help_text)


class ArmFields(InFull):
    name = ColumnSerializerField(NAME)
    share = s.FloatField()
    settings = s.DictField(required=False)
    model = s.IntegerField(min_value=0, max_value=10**9, required=False, allow_null=True)
    with_rules = _rules("They act in this arm, whatever their dates.")
    without_rules = _rules("They don't act in this arm.")
    external = s.BooleanField(required=False, help_text="By default, if it is named `external`.")
    held_back = s.BooleanField(required=False)

    def to_internal_value(self, data: Any) -> Any:
        refuse_unknown(self.fields, data)
        fields = super().to_internal_value(data)
        return {"external": fields["name"] == "external", **fields}


class DesignFields(s.Serializer[Any]):
    arms = s.ListField(child=ArmFields(), max_length=MOST_ARMS, help_text="The control first.")
    unit = s.ChoiceField(get_args(Unit), default="reader")
    holdback = s.BooleanField(required=False)
    layer = s.CharField(max_length=100, required=False, allow_blank=True)
    traffic = s.FloatField(required=False)
    goal = s.CharField(max_length=100, required=False)
    guards = s.DictField(
        child=s.FloatField(min_value=0, max_value=1000, allow_null=True), required=False
    )
    note = s.CharField(max_length=1000, required=False, allow_blank=True)

    def to_internal_value(self, data: Any) -> Design:
        refuse_unknown(self.fields, data, _ANSWERED)
        fields = super().to_internal_value(data)
        return Design.of({"goal": next(iter(metrics_of(fields["unit"]))), **fields})


class ShipFields(s.Serializer[Any]):
    arm = ColumnSerializerField(NAME)


class FiguresSerializer(s.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {name: s.FloatField(allow_null=True) for name in ArmComparison._fields}


EXPERIMENT = in_full(
    "Experiment",
    {
        "name": s.CharField(),
        "state": choice_of("ExperimentState"),
        "started_at": s.DateTimeField(),
        "since": s.DateTimeField(),
        "ended_at": s.DateTimeField(allow_null=True),
        "shipped_arm": s.CharField(allow_null=True),
        **DesignFields().get_fields(),
    },
)
EXPERIMENTS = inline_serializer("Experiments", {"items": EXPERIMENT(many=True)})
REPORT = inline_serializer(
    "ExperimentReport",
    {
        **{name: s.CharField() for name in ("name", "goal", "verdict")},
        "state": choice_of("ExperimentState"),
        "unit": choice_of("ExperimentUnit"),
        "winner": s.CharField(allow_null=True),
        "sample_ratio_mismatch": s.BooleanField(),
        "warnings": s.ListField(child=s.CharField()),
        "since": s.DateTimeField(),
        "as_of": s.DateTimeField(allow_null=True),
        "arms": inline_serializer(
            "ArmResults",
            {
                "name": s.CharField(),
                "share": s.FloatField(),
                "readers": s.IntegerField(help_text="Or articles, authors or accounts."),
                "paused_for": s.CharField(allow_null=True),
                **{name: FiguresSerializer(required=False) for name in metrics_of("reader")},
            },
            many=True,
        ),
        "modules": inline_serializer(
            "ModuleResults",
            {
                "name": s.CharField(),
                "arms": inline_serializer(
                    "ArmResultsInModule",
                    {
                        "name": s.CharField(),
                        **{name: s.IntegerField() for name in ("readers", "served", "clicks")},
                        "click_rate": FiguresSerializer(),
                    },
                    many=True,
                ),
            },
            many=True,
        ),
    },
)
