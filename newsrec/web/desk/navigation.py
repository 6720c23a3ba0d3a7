"""The desk's sidebar menu."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from newsrec.web.desk.rights import Right, rights_of

# A title, an icon, a route, and the rights that show it.
_MENU: dict[str, list[tuple[str, ...]]] = {
    "": [
        ("Overview", "monitoring", "index", Right.LOOK),
        ("Reports", "bar_chart", "reports", Right.LOOK),
        ("Weekly mail", "mail", "weekly", Right.LOOK),
    ],
    "Materials": [
        ("Articles", "article", "articles", Right.LOOK),
        ("Upload", "upload_file", "upload", Right.EDIT),
        ("Feeds", "rss_feed", "feeds", Right.LOOK),
    ],
    "Pages": [
        ("Preview a layout", "dashboard", "layout", Right.LOOK),
        ("Rules", "push_pin", "rules", Right.LOOK),
        ("Breaking news", "campaign", "breaking", Right.LOOK),
        ("Why isn’t it showing?", "troubleshoot", "why", Right.LOOK),
        ("Headline tests", "title", "headline_tests", Right.LOOK),
        ("Experiments", "science", "experiments", Right.LOOK, Right.ALL_EDITIONS),
        ("Hot list and groups", "local_fire_department", "lists", Right.LOOK),
        ("Away from the page", "outgoing_mail", "offline", Right.LOOK, Right.ALL_EDITIONS),
        ("Readers", "person_search", "reader", Right.SEE_READERS),
    ],
    "Running the site": [
        ("Jobs", "schedule", "jobs", Right.LOOK, Right.ALL_EDITIONS),
        ("Models", "model_training", "models", Right.LOOK, Right.ALL_EDITIONS),
        ("Audit trail", "history", "newsrec_auditentry_changelist", Right.LOOK),
        ("Keys", "key", "keys", Right.ADMINISTER),
        ("People", "group", "people", Right.ADMINISTER),
        ("Settings", "tune", "settings", Right.ADMINISTER, Right.ALL_EDITIONS),
    ],
}


def menu(request: HttpRequest) -> list[dict[str, Any]]:
    rights = rights_of(request)
    return [
        {
            "title": heading,
            "items": [
                {"title": title, "icon": icon, "link": reverse(f"admin:{route}")}
                for title, icon, route, *needed in items
                if rights.issuperset(needed)
            ],
        }
        for heading, items in _MENU.items()
    ]
