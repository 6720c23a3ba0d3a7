"""Renders a template once for all readers, and fills in each one's own values afterwards.

The template is given the shared values, and a placeholder for each own value. So nothing of a
request can get into what is kept. An own value can only be printed, or tested for being empty.
"""

import secrets
from collections.abc import Hashable, Mapping
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.template.loader import render_to_string
from django.urls import get_script_prefix
from django.utils import translation
from django.utils.safestring import SafeString

KEPT = 4096  # renderings, mostly of cards, at about 3 KB each
_AROUND_A_NAME = secrets.token_hex(16)  # which no article can guess, and escaping leaves alone


class Renderer(NamedTuple):
    """A language, and the prefix of the site's paths. Both must be the active ones."""

    language: str | None
    prefix: str

    @classmethod
    def active(cls) -> "Renderer":
        return cls(translation.get_language(), get_script_prefix())

    def render(
        self, template: str, shared: Mapping[str, Hashable], own: Mapping[str, str]
    ) -> SafeString:
        given = tuple([name for name, value in own.items() if value])
        parts = list(_parts(self, template, tuple(shared.items()), given))
        for place in range(1, len(parts), 2):
            value = own[parts[place]]
            parts[place] = value if isinstance(value, SafeString) else escape(value)
        return SafeString("".join(parts))


@lru_cache(KEPT)
def _parts(
    _: Renderer, template: str, shared: tuple[tuple[str, Hashable], ...], own: tuple[str, ...]
) -> tuple[str, ...]:
    """Returns the template's text, in which every second part is the name of an own value."""
    placeholders = {name: f"{_AROUND_A_NAME}{name}{_AROUND_A_NAME}" for name in own}
    text = render_to_string(f"newsrec/{template}", dict(shared) | placeholders)
    return tuple(text.split(_AROUND_A_NAME))
