"""The filter that turns a group's teasers into their cards."""

from collections.abc import Iterable

from django import template
from django.utils.safestring import SafeString

from newsrec.web.app.rendering import Renderer
from newsrec.web.app.teasers import Teaser

register = template.Library()


@register.filter
def as_cards(teasers: Iterable[Teaser]) -> SafeString:
    renderer = Renderer.active()
    cards = (each.card(renderer, 3, not place, False) for place, each in enumerate(teasers))
    return SafeString("".join(cards))
