"""The changes that can be made to one article or to many, each with what it has to ask."""

from dataclasses import dataclass
from typing import Any

from django import forms

from newsrec.articles.fields import ARTICLES
from newsrec.web.desk.forms.fields import ColumnFormField, ColumnLinesField, DeskForm, MomentField


@dataclass(frozen=True)
class BulkChange:
    verb: str
    effect: str
    column: str
    question: forms.Field | None = None  # without one, the column is cleared
    leaves: tuple[str, ...] = ()  # the states that the editor expects, if it is to show articles

    def form(self, data: Any) -> DeskForm:
        fields = {"value": self.question} if self.question else {}
        form: DeskForm = type("ChangeForm", (DeskForm,), fields)(data)
        return form


def _text(column: str, label: str, rows: int = 1) -> forms.Field:
    return ColumnFormField(ARTICLES[column], rows, label=label, required=True)


_WHEN = MomentField(label="When", required=False, help_text="Empty is now.")
CHANGES = {
    "schedule": BulkChange(
        "Schedule",
        "No page shows an article before it is published.",
        "published_at",
        _WHEN,
        ("live", "scheduled"),
    ),
    "expire": BulkChange(
        "Expire", "No page shows an article once it has expired.", "expires_at", _WHEN
    ),
    "keep": BulkChange(
        "Remove the expiry of",
        "An expired article comes back.",
        "expires_at",
        leaves=("live", "scheduled"),
    ),
    "correct": BulkChange(
        "Correct",
        "The note is shown on the article, and once to each reader who read it before. You can "
        "reword or remove it on the article’s page.",
        "correction",
        _text("correction", "What was wrong", rows=3),
    ),
    "uncorrect": BulkChange(
        "Remove the latest correction of",
        "The note leaves the article. Readers who saw it are told once that it was taken back.",
        "correction",
    ),
    "section": BulkChange(
        "Change the section of", "Pages follow at once.", "category", _text("category", "Section")
    ),
    "editions": BulkChange(
        "Change the editions of",
        "An article leaves the pages of any edition that you don’t name.",
        "editions",
        ColumnLinesField(
            ARTICLES["editions"],
            label="Editions",
            help_text="One a line. Empty is all that you work on.",
        ),
    ),
    "withdraw": BulkChange(
        "Withdraw",
        "A withdrawn article leaves every page within two seconds. You get a receipt, and can "
        "restore it.",
        "withdrawn_at",
    ),
    "restore": BulkChange(
        "Restore",
        "A withdrawn article comes back, unless it has expired.",
        "withdrawn_at",
        leaves=("live",),
    ),
}
