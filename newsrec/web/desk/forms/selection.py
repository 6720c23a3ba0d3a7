"""The filters and the order of the list of articles."""

from django import forms

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import LABEL_LENGTH
from newsrec.web.desk.browsing import ORDERS, STATES
from newsrec.web.desk.forms.fields import DeskForm, EditionField
from newsrec.web.desk.suggestions import suggesting

KINDS = {"": "Any"} | {kind: kind.capitalize() for kind in ARTICLES["kind"].choices}
_AGES = {
    "": "Any",
    "1": "Up to an hour",
    "6": "Up to 6 hours",
    "24": "Up to a day",
    "72": "Up to 3 days",
    "168": "Up to a week",
    "-168": "Over a week",
    "-720": "Over 30 days",
}


class SelectionForm(DeskForm):
    q = forms.CharField(label="Words, address or id", required=False, max_length=256)
    section = forms.CharField(
        required=False, max_length=LABEL_LENGTH, widget=suggesting("sections")
    )
    publisher = forms.CharField(
        required=False, max_length=LABEL_LENGTH, widget=suggesting("publishers")
    )
    edition = EditionField()
    kind = forms.ChoiceField(required=False, choices=KINDS)
    state = forms.ChoiceField(
        required=False, choices={"": "Any"} | {state: state.capitalize() for state in STATES}
    )
    age = forms.TypedChoiceField(required=False, choices=_AGES, coerce=int, empty_value=None)
    hot = forms.FloatField(label="Hot value from", required=False, min_value=0)
    click_rate = forms.FloatField(
        label="Click rate from, %", required=False, min_value=0, max_value=100
    )
    order = forms.ChoiceField(
        required=False,
        choices=[(sign + name, name) for name in ORDERS for sign in ("", "-")],
        widget=forms.HiddenInput,
    )
