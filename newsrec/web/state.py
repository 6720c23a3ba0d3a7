"""How a view gets at the state of its web process, which comes with each request."""

from django.http import HttpRequest

from newsrec.pages.web_state import WebState

ENVIRON_KEY = "newsrec.state"


def state_of(request: HttpRequest) -> WebState:
    state: WebState = request.META[ENVIRON_KEY]
    return state
