"""The attributes that give a text its own direction and language, whatever the page's are."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from newsrec.text.language.direction import direction_of

register = template.Library()


@register.simple_tag
def dir_and_lang(text: str, language: str = "") -> SafeString:
    direction = direction_of(text, language)
    if not language:
        return format_html('dir="{}"', direction)
    return format_html('dir="{}" lang="{}"', direction, language)
