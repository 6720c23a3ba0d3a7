"""The decorator and shortcuts of every desk view: checking rights, and rendering."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import render

from newsrec.web.desk import problems
from newsrec.web.desk.rights import Right, rights_of
from newsrec.web.desk.site import desk
from newsrec.web.forms.resubmissions import carried_out
from newsrec.web.state import state_of

View: TypeAlias = Callable[..., HttpResponse]

_NEEDS = {
    Right.LOOK: "This needs a role on the desk.",
    Right.EDIT: "This needs the editor's role.",
    Right.ADMINISTER: "This needs the admin's role.",
    Right.SEE_READERS: "This shows a reader's personal data, which needs a permission of its own.",
    Right.ALL_EDITIONS: "This is about the whole installation, so it needs access to all editions.",
}


def page(
    *, get: Right | None = None, post: Right | None = None, by_edition: bool = False
) -> Callable[[View], View]:
    """Decorates a view with the right that each method needs. A method with none is refused.

    So is anyone who is bound to editions, unless the view says `by_edition` and keeps to theirs.
    """
    given = {"GET": get, "HEAD": get, "POST": post}
    needed = {method: right for method, right in given.items() if right}

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, /, **arguments: Any) -> HttpResponse:
            if request.method not in needed:
                return HttpResponseNotAllowed(needed)
            try:
                require(request, needed[request.method])
                if not by_edition:
                    require(request, Right.ALL_EDITIONS)
                if not state_of(request).ready.is_set():
                    return problems.unavailable(request, "The site is starting.")
                return view(request, **arguments)
            except Exception as error:
                return problems.for_error(request, error)

        signed_in: View = desk.admin_view(guarded)

        @wraps(signed_in)
        def served(request: HttpRequest, /, **arguments: Any) -> HttpResponse:
            return problems.signed_out(request) or signed_in(request, **arguments)

        return served

    return decorate


def require(request: HttpRequest, right: Right) -> None:
    if right not in rights_of(request):
        raise PermissionDenied(f"{_NEEDS[right]} An admin can give it to you.")


def show(
    request: HttpRequest, template: str, title: str, status: int = 200, **context: Any
) -> HttpResponse:
    context = {**desk.each_context(request), "title": title, **context}
    return render(request, f"desk/{template}.html", context, status=status)


def show_secrets(
    request: HttpRequest, title: str, secrets: dict[str, str], back: str
) -> HttpResponse:
    """Renders a new password or key, which only a second press of the same form shows again."""
    return carried_out(show(request, "secret", title, secrets=secrets, back=back))
