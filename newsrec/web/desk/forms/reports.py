"""What a report on the desk is asked about."""

from django import forms
from unfold import widgets

from newsrec.files.columns import LABEL_LENGTH
from newsrec.reports.groupings import Grouping
from newsrec.reports.query import ORDERS
from newsrec.web.desk.forms.fields import DeskForm, EditionField
from newsrec.web.desk.forms.selection import KINDS

# Each grouping's name, and that of its row for all that has none.
GROUPINGS: dict[Grouping, tuple[str, str]] = {
    "category": ("Section", "No section"),
    "author": ("Author", "No author"),
    "article": ("Article", "No article"),
    "edition": ("Edition", "No one edition"),
    "surface": ("Surface", "No surface"),
    "module": ("Module", "No module"),
}
FROM_ROWS: tuple[Grouping, ...] = (
    "category",
    "author",
    "surface",
    "module",
)  # a row's link sets one


def _date(label: str) -> forms.DateField:
    attributes = {"type": "date", "class": " ".join(widgets.INPUT_CLASSES)}
    return forms.DateField(label=label, required=False, widget=forms.DateInput(attributes))


def _label() -> forms.CharField:
    return forms.CharField(required=False, max_length=LABEL_LENGTH, widget=forms.HiddenInput)


class ReportForm(DeskForm):
    first = _date("From")
    last = _date("To")
    edition = EditionField()
    kind = forms.ChoiceField(required=False, choices=KINDS)
    by = forms.ChoiceField(
        required=False, choices=dict.fromkeys(GROUPINGS, ""), widget=forms.HiddenInput
    )
    order = forms.ChoiceField(
        required=False, choices=dict.fromkeys(ORDERS, ""), widget=forms.HiddenInput
    )
    category = _label()
    author = _label()
    surface = _label()
    module = _label()
