"""The form that writes an editor's rule."""

from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from newsrec.articles.editing import NEW
from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.time import as_datetime, as_time
from newsrec.files.columns import READERS
from newsrec.models import StoredRule
from newsrec.models.stored_rule import BOOST, MUST_KNOW_POSITION, OPTIONS
from newsrec.policy.groups import typical_members
from newsrec.rules import saving
from newsrec.web.desk.forms.fields import (
    ColumnFormField,
    EditionsField,
    LinesField,
    MomentField,
)
from newsrec.web.desk.forms.naming import ArticleLookup, ArticlesField
from newsrec.web.desk.served_layouts import module_names
from newsrec.web.desk.wording import ACTIONS, LISTS
from newsrec.web.forms.editing import EditForm

_TIMES = ("starts_at", "ends_at")


def group_choices() -> list[tuple[str, str]]:
    return [(name, name.capitalize()) for name in typical_members(policy())]


def subscriber_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label="Subscription",
        required=False,
        choices={"": "Everyone", "True": "Only subscribers", "False": "Only non-subscribers"},
        coerce=lambda value: str(value) == "True",
        empty_value=None,
    )


class RuleForm(EditForm, ArticleLookup):
    """The form of a rule. Once it is valid, `rule` is what it describes, unsaved."""

    version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    action = forms.ChoiceField(choices=ACTIONS)
    name = ColumnFormField(READERS["id"], help_text="For your colleagues, and for the API.")
    position = forms.IntegerField(
        required=False,
        help_text=f"Empty is 1 for a pin, and {MUST_KNOW_POSITION} for a must-know story.",
    )
    strength = forms.FloatField(
        required=False,
        help_text="How many times likelier, or less likely, it is taken to be read. "
        f"Empty is {BOOST} for a boost, and the very end for a burial.",
    )
    reach = forms.FloatField(
        label="Reach, %",
        required=False,
        min_value=1,
        max_value=100,
        help_text="Of the readers who get a page between the start and the deadline.",
    )
    note = forms.CharField(required=False, help_text="Why, if the name doesn’t say.")
    articles = ArticlesField(help_text="Ids, addresses or whole headlines, one a line.")
    categories = LinesField(label="Sections", help_text="One a line.")
    publishers = LinesField()
    tags = LinesField()
    access = forms.ChoiceField(
        required=False,
        choices={"": "Any", "free": "Only free ones", "paywall": "Only those behind the paywall"},
        help_text="It narrows the rest. By itself, it covers all such articles.",
    )
    subscriber = subscriber_field()
    segments = LinesField(help_text="As in readers’ profiles, one a line.")
    groups = forms.MultipleChoiceField(
        required=False, choices=group_choices, widget=forms.CheckboxSelectMultiple
    )
    lists = forms.MultipleChoiceField(
        required=False, choices=LISTS, widget=forms.CheckboxSelectMultiple
    )
    regions = LinesField(help_text="One a line.")
    surfaces = LinesField(help_text="app, widget, or what your site sends as its surface.")
    modules = LinesField(help_text="The names of a layout’s modules, one a line.")
    editions = EditionsField(help_text="It acts only on their articles and pages.")
    starts_at = MomentField(label="Start", required=False, help_text="Empty is now.")
    ends_at = MomentField(label="End, or deadline", required=False, help_text="Empty is never.")

    SECTIONS = {
        "What it does": ("action", "name", "position", "strength", "reach", "note"),
        "To which articles: any of these": (
            "articles",
            "categories",
            "publishers",
            "tags",
            "access",
        ),
        "For whom and where: everywhere, unless you narrow it": (
            "subscriber",
            "segments",
            "groups",
            "lists",
            "regions",
            "surfaces",
            "modules",
            "editions",
        ),
        "When": _TIMES,
    }

    def __init__(
        self, request: HttpRequest, data: Any, stored: StoredRule | None, initial: dict[str, Any]
    ) -> None:
        super().__init__(
            request, data, initial=(_as_shown(stored) if stored else {"version": NEW}) | initial
        )
        self.stored, self.is_new = stored, stored is None
        self.offer_editions(request)
        cast(LinesField, self.fields["modules"]).suggest(module_names(request))
        self.fields["name"].disabled = stored is not None
        self.fields["action"].widget.attrs["x-model.fill"] = "action"

    def sections(self) -> dict[str, list[tuple[forms.BoundField, tuple[str, ...]]]]:
        """Returns the fields by heading, each with the actions that take it, if only some do."""
        return {
            heading: [(self[name], OPTIONS.get(name, ())) for name in names]
            for heading, names in self.SECTIONS.items()
        }

    def clean(self) -> None:
        if self.errors:
            return
        fields = {name: self.cleaned_data[name] for name in ("name", *StoredRule.WRITTEN)}
        fields |= {
            name: None for name, actions in OPTIONS.items() if fields["action"] not in actions
        }
        fields["reach"] = fields["reach"] and fields["reach"] / 100
        for name in _TIMES:
            if self.stored and name not in self.changed_data:  # it may be finer than a second
                fields[name] = getattr(self.stored, name)
            else:
                fields[name] = fields[name] and as_time(fields[name])
        self.rule = StoredRule(**fields)
        try:
            saving.check(self.rule)
            saving.check_end(self.rule, clock.now())
        except ValidationError as error:
            self.add_error(None, error)


def _as_shown(rule: StoredRule) -> dict[str, Any]:
    shown = {name: getattr(rule, name) for name in ("name", "version", *rule.WRITTEN)}
    shown |= {name: as_datetime(time) for name in _TIMES if (time := shown[name]) is not None}
    shown["groups"] = [group.casefold() for group in rule.groups]
    return shown | {"reach": rule.reach and round(rule.reach * 100, 6)}
