"""How often newsrec reads a page's headline, authors, time and picture rightly.

python -m benchmarks.web_pages FOLDER [--part seen|unseen] [--misses]

The folder has NAME.html.gz for each page, and expected.json, which has under each name its `title`,
`authors` and `published_at`, and perhaps `images`. Every third name is `unseen`: look at none of
those while you change the code. A page that is refused is wrong in every field. Nothing is fetched.
"""

import argparse
import gzip
import json
import os
import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import django

from newsrec_core.byline import authors_in
from newsrec_core.time import DAY, MINUTE


def verdicts(row: dict[str, Any], expected: dict[str, Any]) -> dict[str, bool]:
    """Says whether each field is right. With no `images` to compare, any picture is."""
    names = authors_in(row.get("author", ""))
    picture = row.get("image_url")
    return {
        "title": _plain(row.get("title", "")) == _plain(expected["title"]),
        "author": set(map(_plain, names)) == set(map(_plain, expected["authors"])),
        "published_at": _is_same_time(row.get("published_at", 0), expected["published_at"]),
        "image_url": picture in expected["images"] if "images" in expected else bool(picture),
    }


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _is_same_time(time: int, spelled: str) -> bool:
    """Compares to the minute, or to the day if the expected time has no zone."""
    expected = datetime.fromisoformat(spelled)
    exact = expected.replace(tzinfo=expected.tzinfo or UTC).timestamp() * 1000
    return abs(time - exact) < (MINUTE if expected.tzinfo else DAY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("seen", "unseen"))
    parser.add_argument("--misses", action="store_true", help="Print each wrong value.")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
    django.setup()
    from newsrec.sources.web_pages import markup, refusals, rows
    from newsrec.sources.web_pages.page import Page

    pages = json.loads((options.folder / "expected.json").read_text("utf-8"))
    results = []
    for place, name in enumerate(sorted(pages)):
        if options.part not in (None, "unseen" if place % 3 == 2 else "seen"):
            continue
        data = gzip.decompress((options.folder / f"{name}.html.gz").read_bytes())
        page = Page(markup.decode(data))
        refusal = refusals.no_article(page)
        row = {} if refusal else rows.row_of(page, "UTC")
        results.append(verdicts(row, pages[name]))
        for field, is_right in results[-1].items():
            if options.misses and not is_right:
                print(f"{name}\t{field}\t{refusal or row.get(field)}")
    shares = {field: sum(each[field] for each in results) / len(results) for field in results[0]}
    shares["average"] = sum(shares.values()) / len(shares)
    print(f"{len(results)} pages:", ", ".join(f"{n} {share:.1%}" for n, share in shares.items()))


if __name__ == "__main__":
    main()
