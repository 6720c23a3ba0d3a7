"""The news of Varnmouth, an invented city, dated so that it is always today's."""

import tomllib
from importlib.resources import files
from typing import Any

from django.utils.text import slugify

from newsrec.base.config import config
from newsrec.text import plain_text
from newsrec_core.time import DAY, HOUR

_INVENTED = {"fictional": True, "written_by": "a language model"}


def articles(now: int) -> list[dict[str, Any]]:
    """Returns the latest articles as rows to import, oldest first, with times in milliseconds.

    The pieces of a running story share one tag, and other articles have none.
    """
    sections = [
        tomllib.loads(file.read_text(encoding="utf-8"))
        for file in (files("newsrec.ops.demo") / "articles").iterdir()
        if file.name.endswith(".toml")
    ]
    rows = [
        _row(article, section["category"], now)
        for section in sections
        for article in section["articles"]
    ]
    return sorted(rows, key=lambda row: (row["published_at"], row["id"]))


def archive(now: int) -> list[dict[str, Any]]:
    """Returns the articles of the weeks before those, as rows. Nearly all have expired."""
    stored = tomllib.loads((files("newsrec.ops.demo") / "archive.toml").read_text("utf-8"))
    expired = [
        {
            "id": slugify(each["title"]),
            "title": each["title"],
            "category": each["category"],
            "publisher": "The Varnmouth Courier",
            "author": f"{each['category']} desk",
            "access": each.get("access", "free"),
            "language": "en",
            "published_at": published_at,
            "expires_at": min(published_at + 7 * DAY, now - 2 * DAY),
            "extra": _INVENTED,
        }
        for each in stored["expired"]
        for published_at in [now - each["age_hours"] * HOUR]
    ]
    return [*expired, *(_row(each, each["category"], now) for each in stored["articles"])]


def _row(article: dict[str, Any], category: str, now: int) -> dict[str, Any]:
    return {
        "id": article["id"],
        "title": article["title"],
        "summary": article["summary"],
        "body": plain_text.from_text(article["body"]),
        "image_url": _picture(article["id"]),
        "category": category,
        "publisher": article["publisher"],
        "author": f"{category} desk",
        "keywords": article["keywords"],
        "tags": [article["story"]] if "story" in article else [],
        "language": "en",
        "published_at": now - round(article["age_hours"] * HOUR),
        "correction": article.get("correction"),
        "access": article.get("access", "free"),
        "extra": _INVENTED,
    }


def _picture(article_id: str) -> str | None:
    """Returns the URL of a model-drawn picture. Few have one, so pages show both kinds of card."""
    name = f"{article_id}.svg"
    drawn = (files("newsrec.ops.demo") / "pictures" / name).is_file()
    return f"{config().mount}/static/demo/{name}" if drawn else None
