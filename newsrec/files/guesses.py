"""Guesses which of our columns a file's own headings stand for. A guess is only ever suggested."""

from collections.abc import Collection, Sequence
from functools import cache

from newsrec.files.columns import Table
from newsrec.files.mapping import letters

_READER = "user_id uid visitor_id member_id subscriber_id client_id user_pseudo_id reader user"
_TIME = "timestamp time datetime created_at occurred_at clicked_at viewed_at ts date"
# What other systems call each column, the likeliest name first.
_OTHER_NAMES = {
    "articles": {
        "id": "id nid guid uuid slug",
        "title": "title headline heading name titel titre título titulo",
        "body": "body content text full_text",
        "body_html": "html",
        "summary": "summary excerpt abstract description standfirst subtitle teaser lead dek",
        "url": "url link permalink canonical_url web_url",
        "image_url": "image featured_image feature_image thumbnail thumbnail_url picture",
        "image_alt": "feature_image_alt featured_image_alt alt_text alt",
        "category": "category section section_name rubric",
        "author": "author byline author_name authors creator",
        "tags": "tags topics",
        "language": "lang locale",
        "published_at": "published_time published_date publish_date publication_date pub_date "
        "date_published published_on date created_at",
        "updated_at": "modified modified_at last_modified last_modified_time date_modified updated",
        "visibility": "audience",
        "status": "status state workflow workflow_state workflow_status publish_status "
        "publishing_status publication_status publication_state moderation_state "
        "editorial_status statut estado stato",
    },
    "events": {
        "reader_id": _READER,
        "article_id": "article_id item_id news_id post_id content_id story_id document_id doc_id "
        "page_id article item",
        "type": "event_type action event event_name",
        "time": _TIME,
        "dwell_seconds": "dwell dwell_time read_time active_time time_on_page seconds",
        "device": "device device_type device_category",
        "region": "region",
    },
    "readers": {
        "id": f"reader_id {_READER}",
        "gender": "sex",
        "email": "email_address mail",
        "timezone": "tz",
        "subscriber": "is_subscriber paying is_paying",
        "languages": "language lang locale",
    },
    "follows": {
        "reader_id": f"follower_id follower source from {_READER}",
        "followed_id": "followee_id following_id followed followee following target to",
        "time": _TIME,
    },
    "relevances": {"reader_id": _READER, "relevance": "score weight affinity"},
    "hits": {
        "client_id": f"user_pseudo_id full_visitor_id anonymous_id reader_id {_READER}",
        "visit": "session_id visit_id session",
        "time": _TIME,
        "page": "page_location url path location",
    },
}
# Words that may stand before such a name, as in click_timestamp and post_title.
_PREFIXES = "article post story news item entry content page wp click event hit view impression ga"


def guessed(headings: Sequence[str], table: Table, taken: Collection[str] = ()) -> dict[str, str]:
    """Returns the likeliest heading for each column that isn't `taken`, keyed by its name."""
    candidates = _candidates(table.name)
    ranked = sorted(
        (rank, place, name)
        for place, heading in enumerate(headings)
        for rank, name in candidates.get(letters(heading), ())
    )
    places: dict[str, int] = {}
    for _, place, name in ranked:
        if name not in taken and name not in places and place not in places.values():
            places[name] = place
    return {c.name: headings[places[c.name]] for c in table.columns if c.name in places}


@cache
def _candidates(table_name: str) -> dict[str, list[tuple[int, str]]]:
    """Returns the columns that a heading may be, each with its rank, keyed by its letters."""
    candidates: dict[str, list[tuple[int, str]]] = {}
    for name, others in _OTHER_NAMES.get(table_name, {}).items():
        for rank, other in enumerate(others.split()):
            for prefix in ("", *_PREFIXES.split()):
                candidates.setdefault(letters(prefix + other), []).append((rank, name))
    return candidates
