"""The example of each operation's parameters and body.

People send these to their real sites. So none holds a date, each address is under `.invalid`, which
never resolves, and nothing but the article reaches a real reader.
"""

from typing import Any, NamedTuple

import orjson

ARTICLE, READER = "example-article", "example-reader"


class Issued(NamedTuple):
    """A value that only the site can make: the field of an operation's answer."""

    operation: str
    field: str


# Keyed by what stands for each in an example.
ISSUED = {
    "PASS": Issued("create_pass", "reader"),
    "READER_TOKEN": Issued("create_token", "token"),
    "FEED_TOKEN": Issued("create_feed_addresses", "token"),
}
# Keyed by a parameter's name, or for `id` by the segment of the path before it too.
IN_PATHS = {
    "articles/{id}": ARTICLE,
    "readers/{id}": READER,
    "{article}": ARTICLE,
    "{other}": "example-friend",
    "{name}": "example",
    "{token}": "FEED_TOKEN",
}
PUBLIC_KEY = "PUBLIC_KEY"  # which Authorize replaces

_MODULES = [
    {"name": "lead", "list": "recommended", "limit": 1},
    {"name": "most-read", "list": "hot", "limit": 5},
]
_WORDPRESS = "https://wordpress.example.invalid"
_TITLE = "An example: the tram returns to the old town"
_NOTE = "An example note. Send `correction` only when you correct an article."

# All three are keyed by the operation's id. A remark stands above its body.
REMARKS = {
    "put_article": "**This site's readers can see the example article** until you withdraw it.",
    "amend_notice": "The example removes the example article's note, for good. To reword a note,"
    " send a `new_note` in place of `remove`.",
}
QUERIES: dict[str, dict[str, Any]] = {
    "get_social_context": {"article": ARTICLE},
    "get_public_layout": {"modules": orjson.dumps(_MODULES).decode()},
    "revoke_all_feed_addresses": {"dry_run": True},
}
BODIES: dict[str, Any] = {
    "put_article": {
        "title": _TITLE,
        "summary": "This article was published to try newsrec's API. It is not news.",
        "body": "The first tram in forty years left the depot at dawn.\n\nEvery seat was taken.",
        "category": "Example",
        "tags": ["example"],
        "language": "en",
        "access": "free",
        "correction": _NOTE,
    },
    "amend_notice": {"kind": "correction", "note": _NOTE, "remove": True},
    "get_layout": {"modules": _MODULES},
    # With neither an `id` nor a `time`, it is a new event each time.
    "send_events": [{"reader_id": READER, "article_id": ARTICLE, "type": "read"}],
    "put_reader": {"age": 34, "segment": "example", "timezone": "Europe/Paris"},
    "merge_reader": {"from": "example-visitor"},
    "create_token": {"lifetime_seconds": 3600},
    "subscribe_to_highlights": {"email": "reader@example.invalid", "hour": 7},
    "put_rule": {
        "action": "pin",
        "articles": [ARTICLE],
        "position": 1,
        "segments": ["example"],
        "note": "From the API's page. It acts only for readers in the segment named example.",
    },
    "put_headline_test": {
        "variants": [
            {"name": "own", "title": _TITLE},
            {"name": "short", "title": "An example: the tram is back"},
        ]
    },
    "pick_headline": {"name": "short"},
    "put_experiment": {
        "arms": [{"name": "control", "share": 0.5}, {"name": "same", "share": 0.5}],
        "traffic": 0.01,
        "note": "From the API's page. Neither arm has settings, so no reader's pages change.",
    },
    "ship_experiment": {"arm": "control"},
    "put_social_settings": {"name": "Example Reader", "shares_activity": False},
    "mark_notifications": {},
    "subscribe_to_push": {
        "endpoint": "https://push.example.invalid/example-browser",
        "keys": {
            "p256dh": "BNaJ8VC2Qbcd9aahkK7xS8qdXiH8f59EdC8GCExrMChE"
            "2Uynokh4DA3Y-6Djf_oHPL-XSbVK2K6opViN2zU_01c",
            "auth": "TJQSqs-jAdbW57zowtU-vQ",
        },
    },
    "go_live": {"article_id": ARTICLE},
    "send_breaking": {"article_id": ARTICLE, "dry_run": True},
    "put_webhook": {"url": "https://hooks.example.invalid/newsrec"},
    "get_widget_picks": {"list": "recommended", "locale": "en"},
    "get_widget_layout": {"modules": _MODULES, "locale": "en"},
    "send_widget_events": {"reader": "PASS", "events": [{"type": "read", "article_id": ARTICLE}]},
    "sign_in": {"token": "READER_TOKEN", "reader": "PASS"},
    "erase_pass": {"reader": "PASS"},
    "connect_wordpress": {"site": _WORDPRESS, "address": "https://newsrec.example.invalid"},
    "deliver_wordpress_posts": {
        "site": _WORDPRESS,
        "read_at": 0,
        "posts": [
            {
                "id": 1,
                "status": "draft",
                "guid": {"rendered": f"{_WORDPRESS}/?p=1"},
                "link": f"{_WORDPRESS}/?p=1",
                "title": {"rendered": "An example draft"},
            }
        ],
    },
    "deliver_ghost_post": {
        "post": {"current": {"id": "example-post", "status": "draft", "title": "An example draft"}}
    },
}
