"""The languages that a request asks in, which choose its articles and word their reasons."""

from functools import lru_cache

from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header
from rest_framework.request import Request

from newsrec.text.language.tags import base_languages


def asked_in(request: HttpRequest | Request) -> tuple[str, ...]:
    """Returns the languages of the request's Accept-Language header, the most wanted first."""
    header = request.META.get("HTTP_ACCEPT_LANGUAGE")
    return _languages_in(header) if header else ()


@lru_cache(1000)
def _languages_in(header: str) -> tuple[str, ...]:
    return base_languages(tag for tag, weight in parse_accept_lang_header(header) if weight)
