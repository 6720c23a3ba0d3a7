"""The experiment form. It builds the API's JSON, so that both refuse the same things."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from newsrec.base.errors import UserError
from newsrec.experiments.checks import check
from newsrec.experiments.lifecycle import unended
from newsrec.experiments.metrics import metrics_of
from newsrec.files.columns import READERS
from newsrec.models import AuditEntry, Experiment
from newsrec.models.experiment_design import GUARD, MOST_ARMS, Design
from newsrec.policy.overrides import as_text
from newsrec.web.api.experiment_serializers import NAME, DesignFields
from newsrec.web.desk.forms.fields import ColumnFormField, DeskEditForm, LinesField

KINDS = {
    "reader": "Readers get different policies",
    "holdback": "A long-term holdback of readers",
    "article": "Some articles are held back",
    "author": "Some authors are held back",
    "account": "Some accounts are held back",
}
_METRICS = metrics_of("reader")
_NEGATIVE = [name for name, metric in _METRICS.items() if metric.is_negative]
_NEW = {
    "traffic": 100,
    "lift": 5,
    **{f"guard_{name}": round(GUARD * 100) for name in _NEGATIVE},
    **{"arm0_name": "control", "arm0_share": 50, "arm1_name": "new", "arm1_share": 50},
}
# Hold back few: their places go to the others, which overstates the lift by about their share.
_SUGGEST_SHARES = """
    const { arm0_share: first, arm1_share: second } = $el.form.elements;
    if (['50', '5'].includes(first.value)) {
        first.value = $el.value === 'reader' ? 50 : 5;
        second.value = 100 - first.value;
    }
"""


def _percent(label: str, most: float = 100, **options: Any) -> forms.FloatField:
    return forms.FloatField(label=f"{label}, %", min_value=0, max_value=most, **options)


def _arm_fields() -> dict[str, forms.Field]:
    return {
        "name": ColumnFormField(NAME, label="Name", required=False),
        "share": _percent("Share", required=False),
        "settings": LinesField(label="Settings", help_text="One a line, as in fresh_share = 0.2"),
        "model": forms.IntegerField(
            label="Model",
            required=False,
            min_value=0,
            max_value=10**9,
            help_text="Empty is whichever serves; 0 is the weighted score.",
        ),
        "with_rules": LinesField(1, label="Rules to turn on", help_text="Their names, one a line."),
        "without_rules": LinesField(1, label="Rules to turn off"),
        "external": forms.BooleanField(label="Your site shows its own list", required=False),
    }


class ExperimentForm(DeskEditForm):
    """The form of an experiment. Once it is valid, `design` is what it describes."""

    name = ColumnFormField(READERS["id"])
    kind = forms.ChoiceField(
        choices=KINDS, help_text="If any are held back, that is the first arm."
    )
    goal = forms.ChoiceField(
        required=False,
        choices={"": "The usual one", **{n: m.words.capitalize() for n, m in _METRICS.items()}},
        help_text="The verdict rests on it alone.",
    )
    traffic = _percent("Traffic", help_text="Raise it later to ramp up.")
    layer = forms.CharField(
        required=False, max_length=100, help_text="Experiments in one layer share no reader."
    )
    lift = _percent("A lift worth finding", help_text="Only for the estimate.", required=False)
    note = forms.CharField(required=False, max_length=1000, help_text="What you expect, and why.")

    @classmethod
    def of(cls, data: Any, stored: Experiment | None) -> "ExperimentForm":
        count = min(MOST_ARMS, len(stored.plan.arms) + 1) if stored else 4
        fields = {
            f"arm{n}_{name}": each for n in range(count) for name, each in _arm_fields().items()
        }
        for name in _NEGATIVE:
            fields[f"guard_{name}"] = _percent(
                _METRICS[name].words.capitalize(), 100_000, required=False
            )
        made: type[ExperimentForm] = type(cls.__name__, (cls,), fields)
        form = made(data, initial=_NEW | (_as_shown(stored) if stored else {}))
        form.stored, form.is_new = stored, stored is None
        form.fields["name"].disabled = not form.is_new
        form.fields["kind"].widget.attrs["x-model.fill"] = "kind"
        if not stored:
            form.fields["kind"].widget.attrs["x-on:change"] = _SUGGEST_SHARES
        return form

    stored: Experiment | None

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ExperimentForm.base_fields]

    def guard_fields(self) -> list[forms.BoundField]:
        return [self[f"guard_{name}"] for name in _NEGATIVE]

    def arms(self) -> list[list[forms.BoundField]]:
        places = (n for n in range(MOST_ARMS) if f"arm{n}_name" in self.fields)
        return [[self[f"arm{n}_{name}"] for name in _arm_fields()] for n in places]

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        if not self.stored and Experiment.objects.filter(name=given["name"]).exists():
            raise ValidationError({"name": "Another experiment has this name."})
        fields = DesignFields(data=self._as_json())
        if not fields.is_valid():
            raise ValidationError(f"An arm can name up to 20 rules of each kind: {fields.errors}")
        self.design: Design = fields.validated_data
        try:
            check(self.design, unended(but=given["name"]), AuditEntry.Via.DESK)
        except UserError as error:
            raise ValidationError(str(error)) from None

    def _as_json(self) -> dict[str, Any]:
        given = self.cleaned_data
        unit: Any = "reader" if given["kind"] == "holdback" else given["kind"]
        guards = {name: given[f"guard_{name}"] for name in _NEGATIVE if name in metrics_of(unit)}
        return {
            "arms": list(self._arms_given(unit)),
            "unit": unit,
            "holdback": given["kind"] == "holdback",
            "traffic": given["traffic"] / 100,
            "guards": {name: guard and guard / 100 for name, guard in guards.items()},
            **{name: given[name] for name in ("layer", "goal", "note") if given[name]},
        }

    def _arms_given(self, unit: str) -> Iterator[dict[str, Any]]:
        stored = self.stored.plan.arms if self.stored else ()
        for place in range(len(self.arms())):
            arm = {name: self.cleaned_data[f"arm{place}_{name}"] for name in _arm_fields()}
            if not any(arm.values()):
                continue
            if not arm["name"] or not arm["share"]:
                raise ValidationError(f"Arm {place + 1} needs a name and a share.")
            pairs = (line.partition("=") for line in arm["settings"])
            settings = {name.strip(): text.strip() for name, _, text in pairs}
            arm |= {"share": arm["share"] / 100, "settings": settings}
            arm["held_back"] = unit != "reader" and not place
            # What is untouched stays exactly as it was stored, or the count would start afresh.
            same = asdict(stored[place]) if place < len(stored) else {}
            untouched = (
                n for n in ("share", "settings") if f"arm{place}_{n}" not in self.changed_data
            )
            yield arm | {name: same[name] for name in untouched if name in same}


def _as_shown(experiment: Experiment) -> dict[str, Any]:
    design = experiment.plan
    shown = asdict(design) | {
        "name": experiment.name,
        "kind": "holdback" if design.holdback else design.unit,
        "traffic": round(design.traffic * 100, 6),
        **{
            f"guard_{name}": guard and round(guard * 100, 6)
            for name, guard in design.guards.items()
        },
    }
    for place, arm in enumerate(design.arms):
        lines = "\n".join(f"{name} = {as_text(value)}" for name, value in arm.settings.items())
        fields = asdict(arm) | {"share": round(arm.share * 100, 6), "settings": lines}
        shown |= {f"arm{place}_{name}": value for name, value in fields.items()}
    return shown
