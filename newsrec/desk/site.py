"""The admin site that the desk's pages stand in."""

from typing import Any

from django.http import HttpRequest
from unfold.sites import UnfoldAdminSite

from newsrec import clock
from newsrec.desk.alarms import alarms
from newsrec.desk.forms.sign_in import SignInForm
from newsrec.desk.rights import Right, rights_of


class Desk(UnfoldAdminSite):  # type: ignore[misc]
    login_form = SignInForm
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return Right.LOOK in rights_of(request)

    def extra_context(self, context: dict[str, Any], request: HttpRequest) -> dict[str, Any]:
        """What every page has."""
        rights = rights_of(request)
        sounding = alarms(clock.now()) if rights else []
        return context | {
            "may": dict.fromkeys(rights, True),
            "alarms": sounding,
            "environment_title_prefix": f"({len(sounding)})" if sounding else "",
        }


desk = Desk()
