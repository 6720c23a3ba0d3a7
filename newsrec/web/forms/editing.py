"""The base of forms that edit something stored, which change only what their user changed."""

import json
from collections.abc import Iterator
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.forms.widgets import ChoiceWidget
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.safestring import SafeString

_OPENED = "opened"


class _EditField(forms.BoundField):
    """A field that shows after Back either what is stored now, or what its user typed.

    A browser restores a choice even if nobody touched it. Beside the present `opened`, the old
    value would count as a change.
    """

    def build_widget_attrs(self, attrs: dict[str, Any], widget: Any = None) -> dict[str, Any]:
        attrs = super().build_widget_attrs(attrs, widget)
        is_choice = isinstance(widget or self.field.widget, ChoiceWidget | forms.CheckboxInput)
        is_stored = not cast(EditForm, self.form).is_new
        return attrs | {"autocomplete": "off"} if is_choice and is_stored else attrs


class EditForm(forms.Form):
    """A form whose `initial` is what is stored now, and whose template renders `opened`.

    A field that its user left alone, or that wasn't sent, is given the stored value before it is
    validated. So `cleaned_data` is the present state with the user's changes.
    """

    bound_field_class = _EditField
    is_new = False  # nothing is stored yet, so every field counts as it is sent

    def opened(self) -> SafeString:
        """Renders a hidden input with the stored values, for the next request to compare with."""
        stored = {field.html_name: _as_sent(field) for field in self.visible_fields()}
        return forms.HiddenInput().render(self.add_prefix(_OPENED), json.dumps(stored))

    def full_clean(self) -> None:
        changed_twice = list(self._keep_untouched()) if self.is_bound and not self.is_new else []
        super().full_clean()
        for field in changed_twice:
            self.changed_meanwhile(field, _as_sent(field))

    def changed_meanwhile(self, field: forms.BoundField, stored: list[str]) -> None:
        """Called for a field that was also changed elsewhere. By default, the later value wins."""

    def _keep_untouched(self) -> Iterator[forms.BoundField]:
        """Puts stored values into the data, and yields the fields that both sides changed."""
        data = QueryDict(mutable=True)
        data.update(self.data)
        self.data, opened = data, _parsed(data.get(self.add_prefix(_OPENED)))
        for field in self.visible_fields():
            name, stored = field.html_name, _as_sent(field)
            sent, then = data.getlist(name), stored if opened is None else opened.get(name)
            is_omitted = field.field.widget.value_omitted_from_data(data, self.files, name)
            if then is None or is_omitted or _same(field, sent, then):
                data.setlist(name, stored)
            elif not (_same(field, stored, then) or _same(field, stored, sent)):
                yield field


def _as_sent(field: forms.BoundField) -> list[str]:
    """Returns what a browser sends for a field that shows its initial value."""
    value, widget = field.field.prepare_value(field.initial), field.field.widget
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    shown: Any = widget.format_value(value)
    return shown if isinstance(shown, list) else [shown or ""]


def _same(field: forms.BoundField, first: list[str], second: list[str]) -> bool:
    """Returns whether two spellings mean one value. A browser respells times and line breaks."""

    def meaning(texts: list[str]) -> Any:
        data = MultiValueDict({"": sorted(text.replace("\r\n", "\n") for text in texts)})
        value = field.field.widget.value_from_datadict(data if texts else {}, MultiValueDict(), "")
        try:
            return field.field.to_python(value)
        except ValidationError:
            return texts

    return bool(meaning(first) == meaning(second))


def _parsed(text: str | None) -> dict[str, list[str]] | None:
    """Returns the values that a page was opened with, or None if a script left them out."""
    try:
        return {name: [*map(str, texts)] for name, texts in json.loads(text or "").items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None
