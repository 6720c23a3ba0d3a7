"""Tells an editor what a press did, which may be nothing."""

from django.contrib import messages
from django.http import HttpRequest


def tell(
    request: HttpRequest, happened: object, said: str, otherwise: str = "Nothing needed changing."
) -> None:
    """Shows `said` as a success only if the change `happened`."""
    if happened:
        messages.success(request, said)
    else:
        messages.info(request, otherwise)
