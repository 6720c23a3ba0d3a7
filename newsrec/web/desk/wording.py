"""The engine's names for things, in an editor's words."""

from newsrec.models import StoredRule

ACTIONS = {
    "pin": "Pin: at a position, as an editor’s pick",
    "must_know": "Must-know: reach a share of readers by a deadline",
    "boost": "Boost: rank it higher",
    "bury": "Bury: rank it lower",
    "exclude": "Exclude: never show it",
}
LISTS = {
    "recommended": "Personal pages",
    "hot": "Hot lists",
    "latest": "Lists of the latest",
    "related": "Related lists",
    "section": "The app’s sections",
    "search": "The app’s search",
}
MODULE_LISTS = {
    "recommended": "Recommended",
    "hot": "Hot",
    "latest": "Latest",
    "related": "Related",
}
# The features that an editor can weigh, where the engine has them.
FEATURES = {
    "hours_old": "Age, in hours",
    "site_30m": "Share of the last half hour’s reads",
    "hot_share": "Share of the hot list’s value",
    "category_recent": "The reader’s recent interest in its section",
    "publisher_recent": "The reader’s recent interest in its publisher",
    "text_like_history": "Likeness to what the reader has read",
    "appeal": "Clicks, against an average article’s",
}

_SOURCES = {
    "friends": "Liked by friends",
    "followed": "Followed authors and publishers",
    "read_next": "Read next by others",
    "category": "The reader’s sections",
    "als": "Dwell-time ALS",
    "sql_rule": "The SQL rule",
    "read_together": "Read together",
    "similar_text": "Similar text",
    "publisher": "The reader’s publishers",
    "trending": "Trending",
    "hot": "Hot list",
    "group": "The group’s favourites",
    "newest": "The latest",
    "trial": "Trial of a new article",
    "related": "Related list",
    "stored": "Stored list",
    "again": "Served again",
    "pin": "Editors’ pins",
    "must_know": "Must-know stories",
    "listed": "An editor’s own list",
    "sponsored": "Sponsored articles",
    "updated": "Updated live articles",
}


def source_name(source: str) -> str:
    return _SOURCES.get(source) or source.replace("_", " ").capitalize()


def what_it_does(rule: StoredRule) -> str:
    acting = rule.for_engine()
    match acting.action:
        case "pin":
            return f"At position {acting.position}"
        case "must_know":
            return f"To {rule.reach:.0%} of active readers, at position {acting.position} or higher"
        case "boost":
            return f"{acting.factor:g} times as likely"
        case "bury":
            return f"{rule.strength:g} times less likely" if rule.strength else "To the very end"
    return "Never shown"


def subjects_of(rule: StoredRule) -> list[str]:
    """Lists the sections, publishers, tags and access that a rule covers, in words."""
    kinds = {"section": rule.categories, "publisher": rule.publishers, "tag": rule.tags}
    said = [f"the {kind} {value}" for kind, values in kinds.items() for value in values]
    if rule.access:
        which = "only if" if said or rule.articles else "every article that is"
        said.append(f"{which} {'free' if rule.access == 'free' else 'behind the paywall'}")
    return said


def scope_of(rule: StoredRule) -> str:
    parts = {
        "for": rule.groups,
        "in the segment": rule.segments,
        "in": rule.regions,
        "on": [LISTS[name].lower() for name in rule.lists],
        "through": rule.surfaces,
        "in the module": rule.modules,
        "in the edition": rule.editions,
    }
    said = [f"{word} {' or '.join(values)}" for word, values in parts.items() if values]
    if rule.subscriber is not None:
        said.insert(0, "for subscribers" if rule.subscriber else "for non-subscribers")
    return "; ".join(said) or "for everyone, everywhere"
