"""Pages for tests to serve, and ways to import and find them."""

import json

from newsrec.imports.from_pages import load_page
from newsrec.storage import articles

DATE = "2024-03-01T12:00:00+01:00"
TIME = 1709290800000


def json_ld(*items):
    return "".join(f'<script type="application/ld+json">{json.dumps(i)}</script>' for i in items)


def meta(**tags):
    """`meta(og_type="article")` gives the tag `og:type`."""
    names = {name.replace("_", ":", 1): content for name, content in tags.items()}
    return "".join(f'<meta property="{name}" content="{text}">' for name, text in names.items())


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def story(headline="Ferry returns", head="", **properties):
    item = {"@type": "NewsArticle", "headline": headline, "datePublished": DATE, **properties}
    return f"<html><head>{head}{json_ld(item)}</head><body></body></html>"


def load(place, **values):
    """Imports a page, and returns the name of its count and then any remarks."""
    remarks = []
    outcome = load_page(str(place), "UTC", "utf-8", None, values, remarks.append)
    return " ".join([*(name for name, count in vars(outcome).items() if count), *remarks])


def standing(field="title"):
    found = articles.collection().find({"withdrawn_at": {"$exists": False}}).sort("number")
    return [document.get(field) for document in found]
