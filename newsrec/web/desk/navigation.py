"""The desk's sidebar menu."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from newsrec.web.desk.rights import Right, rights_of

# A title, an icon, a route, and the right that shows it.
_MENU = {
    "": [("Overview", "monitoring", "index", Right.LOOK)],
    "Materials": [
        ("Articles", "article", "articles", Right.LOOK),
        ("Upload", "upload_file", "upload", Right.EDIT),
        ("Feeds", "rss_feed", "feeds", Right.LOOK),
    ],
    "Pages": [
        ("Rules", "push_pin", "rules", Right.LOOK),
        ("Breaking news", "campaign", "breaking", Right.LOOK),
        ("Why isn’t it showing?", "troubleshoot", "why", Right.LOOK),
        ("Experiments", "science", "experiments", Right.LOOK),
        ("Hot list and groups", "local_fire_department", "lists", Right.LOOK),
        ("Away from the page", "outgoing_mail", "offline", Right.LOOK),
        ("Readers", "person_search", "reader", Right.SEE_READERS),
    ],
    "Running the site": [
        ("Jobs", "schedule", "jobs", Right.LOOK),
        ("Models", "model_training", "models", Right.LOOK),
        ("Audit trail", "history", "newsrec_auditentry_changelist", Right.LOOK),
        ("Keys", "key", "keys", Right.ADMINISTER),
        ("People", "group", "people", Right.ADMINISTER),
        ("Settings", "tune", "settings", Right.ADMINISTER),
    ],
}


def menu(request: HttpRequest) -> list[dict[str, Any]]:
    rights = rights_of(request)
    return [
        {
            "title": heading,
            "items": [
                {"title": title, "icon": icon, "link": reverse(f"admin:{route}")}
                for title, icon, route, right in items
                if right in rights
            ],
        }
        for heading, items in _MENU.items()
    ]
