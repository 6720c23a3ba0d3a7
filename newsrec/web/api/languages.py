"""The languages that a request asks in, which choose its articles and word their reasons."""

from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation.trans_real import parse_accept_lang_header
from rest_framework.request import Request
from rest_framework.serializers import ChoiceField

from newsrec.base.translations import first_translated, language_for
from newsrec.pages.readers import chosen_languages
from newsrec.text.language.tags import base_languages


def asked_in(request: HttpRequest | Request) -> tuple[str, ...]:
    """Returns the languages of the request's Accept-Language header, the most wanted first."""
    header = request.META.get("HTTP_ACCEPT_LANGUAGE")
    return _languages_in(header) if header else ()


def language_to_answer(request: Request, reader_id: str) -> str:
    """Returns the language that is asked in, or else one that the reader chose, or English."""
    return first_translated(asked_in(request)) or language_for(chosen_languages(reader_id))


def language_field() -> ChoiceField:
    """Returns the field for the language of a subscription's mail or notifications."""
    help_text = "By default the request's Accept-Language, or else the reader's `languages`."
    return ChoiceField(settings.LANGUAGES, required=False, help_text=help_text)


def worded_in(language: str, response: HttpResponse) -> HttpResponse:
    """Returns the response, with the headers that say which language its wording is in."""
    response["Content-Language"], response["Vary"] = language, "Accept-Language"
    return response


@lru_cache(1000)
def _languages_in(header: str) -> tuple[str, ...]:
    return base_languages(tag for tag, weight in parse_accept_lang_header(header) if weight)
