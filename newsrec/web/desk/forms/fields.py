"""The desk's base form and fields, with django-unfold's widgets."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from unfold import widgets

from newsrec.articles import editions
from newsrec.base.errors import UserError
from newsrec.files.columns import Column
from newsrec.files.values import clean
from newsrec.web.desk.editions import known_editions
from newsrec.web.desk.rights import actor_of
from newsrec.web.forms.editing import EditForm

_WIDGETS: dict[type, Callable[..., forms.Widget]] = {
    forms.TextInput: widgets.UnfoldAdminTextInputWidget,
    forms.Textarea: widgets.UnfoldAdminTextareaWidget,
    forms.NumberInput: widgets.UnfoldAdminIntegerFieldWidget,
    forms.CheckboxInput: widgets.UnfoldBooleanWidget,
    forms.FileInput: widgets.UnfoldAdminFileFieldWidget,
    forms.Select: widgets.UnfoldAdminSelectWidget,
    forms.CheckboxSelectMultiple: widgets.UnfoldAdminCheckboxSelectMultipleWidget,
}


class DeskForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            if styled := _WIDGETS.get(type(field.widget)):
                field.widget = styled(attrs=field.widget.attrs)
                field.widget.is_required = field.required
                if isinstance(field, forms.ChoiceField):
                    field.widget.choices = field.choices

    def offer_editions(self, request: HttpRequest) -> None:
        """Fits the form's field of editions to the user, and hides a choice that has no options."""
        known, bound = known_editions(request), actor_of(request).editions
        for name, field in list(self.fields.items()):
            if isinstance(field, EditionField | EditionsField):
                field.offer(known, bound)
            if isinstance(field, EditionField):
                given = self.data.get(name)  # which is never ignored, and whose error must show
                if not known and not given:
                    del self.fields[name]
                elif len(bound) == 1 and field.has(given):
                    field.widget = forms.HiddenInput()


class DeskEditForm(EditForm, DeskForm):
    """A form that edits something stored. It stops once for a field that a colleague changed."""

    def changed_meanwhile(self, field: forms.BoundField, stored: list[str]) -> None:
        said = f"“{', '.join(stored)}”" if any(stored) else "nothing"
        told = f"Since you opened the page, someone changed this to {said}."
        self.add_error(field.name, f"{told} Save again to replace that with yours.")


class RoleField(forms.ChoiceField):
    """A menu of roles. What each may do is listed under it, since a menu cuts long lines short."""

    def __init__(self, roles: Mapping[Any, str]) -> None:
        names = {role: role.capitalize() for role in roles}
        lines = format_html_join("", "<p><b>{}</b>: {}.</p>", ((names[r], roles[r]) for r in roles))
        super().__init__(choices=names, help_text=lines)


class MomentField(forms.DateTimeField):
    """A date and time in the site's time zone, with the browser's own picker."""

    def __init__(self, **options: Any) -> None:
        attributes = {"type": "datetime-local", "step": 1, "class": " ".join(widgets.INPUT_CLASSES)}
        super().__init__(widget=forms.DateTimeInput(attributes, "%Y-%m-%dT%H:%M:%S"), **options)

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not 1000 < value.year < 9999:
            raise ValidationError("Give a year from 1001 to 9998.")


class ColumnFormField(forms.CharField):
    """A field that is validated as a file's column is, so both refuse the same values."""

    def __init__(self, column: Column, rows: int = 1, **options: Any) -> None:
        if rows > 1:
            options["widget"] = forms.Textarea({"rows": rows})
        super().__init__(**{"required": column.required, "strip": column.trim, **options})
        self.column = column

    def clean(self, value: Any) -> Any:
        try:
            return clean(self.column, super().clean(value).replace("\r\n", "\n") or None)
        except ValueError as error:
            if not self.required and not (value or "").strip():
                return None
            raise ValidationError(f"This {error}.") from None


class _SuggestingTextarea(widgets.UnfoldAdminTextareaWidget):  # type: ignore[misc]
    """A text area with a button under it for each value, which adds that as a line."""

    def __init__(self, values: Sequence[str], rows: int) -> None:
        super().__init__(attrs={"rows": rows})
        self.values = values

    def render(self, name: str, *args: Any, **options: Any) -> SafeString:
        area: SafeString = super().render(name, *args, **options)
        context = {"name": name, "values": self.values}
        return area + render_to_string("desk/parts/suggested.html", context)


class LinesField(forms.CharField):
    """A text area with one value a line, each kept once. A comma may be part of a value."""

    def __init__(self, rows: int = 2, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), required=False, **options)

    def suggest(self, values: Sequence[str]) -> None:
        self.widget = _SuggestingTextarea(values, self.widget.attrs["rows"])

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        lines = (line.strip() for line in super().clean(value).split("\n"))
        return list(dict.fromkeys(filter(None, lines)))


class ColumnLinesField(LinesField):
    """A list column's items, one a line, validated as in a file."""

    def __init__(self, column: Column, **options: Any) -> None:
        super().__init__(**options)
        self.column = column

    def clean(self, value: Any) -> Any:
        try:
            return clean(self.column, super().clean(value))
        except ValueError as error:
            raise ValidationError(f"This {error}.") from None


class EditionsField(LinesField):
    """The editions that a key, a source, a rule or a person is bound to."""

    bound: frozenset[str] = frozenset()

    def offer(self, known: Sequence[str], bound: frozenset[str]) -> None:
        self.suggest(known)
        self.bound = bound
        self.help_text = f"{self.help_text} Empty is all{' of yours' if bound else ''}."

    def clean(self, value: Any) -> list[str]:
        try:
            return editions.chosen(self.bound, super().clean(value))
        except (PermissionDenied, UserError) as error:
            raise ValidationError(str(error)) from None


class EditionField(forms.ChoiceField):
    """One edition to look at, casefolded, or none for all that the user may see."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def offer(self, known: Sequence[str], bound: frozenset[str]) -> None:
        every = editions.in_words(bound) or "All"
        self.choices = [("", every), *((name.casefold(), name) for name in known)]

    def has(self, value: Any) -> bool:
        return self.valid_value(self.to_python(value))

    def prepare_value(self, value: Any) -> str:
        return self.to_python(value)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).casefold()
