"""The news of Varnmouth, an invented city, dated so that it is always today's."""

import tomllib
from importlib.resources import files
from typing import Any

from newsrec.base.config import config
from newsrec.text import plain_text
from newsrec_core.time import HOUR


def articles(now: int) -> list[dict[str, Any]]:
    """Returns every article as a row to import, oldest first, with times in epoch milliseconds.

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
        "extra": {"fictional": True, "written_by": "a language model"},
    }


def _picture(article_id: str) -> str | None:
    """Returns the URL of a model-drawn picture. Few have one, so pages show both kinds of card."""
    name = f"{article_id}.svg"
    drawn = (files("newsrec.ops.demo") / "pictures" / name).is_file()
    return f"{config().mount}/static/demo/{name}" if drawn else None
