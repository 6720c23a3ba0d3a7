"""The language that the API words an answer in, and that a subscription is written in."""

from django.conf import settings
from django.http import HttpResponse
from rest_framework.request import Request
from rest_framework.serializers import ChoiceField

from newsrec.base.translations import first_translated, language_for
from newsrec.pages.readers import chosen_languages
from newsrec.web.accept_language import asked_in


def language_to_answer(request: Request, reader_id: str) -> str:
    """Returns the language that is asked in, or else one that the reader chose, or English."""
    return first_translated(asked_in(request)) or language_for(chosen_languages(reader_id))


def language_field() -> ChoiceField:
    """Returns the field for the language of a subscription's mail or notifications."""
    help_text = "By default the request's Accept-Language, or else the reader's `languages`."
    return ChoiceField(settings.LANGUAGES, required=False, help_text=help_text)


def subscribed_in(request: Request, stated: str | None) -> tuple[str, ...]:
    """Returns the language that a subscription states, or else those that its request asks in."""
    return (stated,) if stated else asked_in(request)


def worded_in(language: str, response: HttpResponse) -> HttpResponse:
    """Returns the response, with the headers that say which language its wording is in."""
    response["Content-Language"], response["Vary"] = language, "Accept-Language"
    return response
