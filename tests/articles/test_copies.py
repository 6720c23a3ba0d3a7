"""Sets of copies in MongoDB, as articles arrive and after an upgrade."""

import pytest

from newsrec.articles import publishing
from newsrec.articles.search import index
from newsrec.articles.upgrades import upgrade
from newsrec.storage import articles, mongo
from tests.text.test_copies import BRIDGE, NOTICE, warning

TEXTS = {
    "ashby": warning(),
    "cole": warning("Cole"),
    "cole again": warning("Cole", title="{} is warned of a flood"),
    "fares": ("Ferries put up fares", NOTICE),
    "roof": ("School roof leaks", NOTICE),
    "roof again": ("School roof leaks", NOTICE),
    "choir": ("Choir wins prize", NOTICE),
    "bridge": ("Harbour bridge shut for repairs", BRIDGE),
    "piers": ("Cracked piers mean months of detours", BRIDGE),
}
ROWS = [{"id": id, "title": title, "body": body} for id, (title, body) in TEXTS.items()]
COPIES = [{"cole", "cole again"}, {"roof", "roof again"}, {"bridge", "piers"}]


def copy_sets():
    sets = {}
    for article in map(articles.facts, articles.by_id(TEXTS).values()):
        sets.setdefault(article.copy_of or article.number, set()).add(article.id)
    return {frozenset(ids) for ids in sets.values() if len(ids) > 1}


@pytest.mark.parametrize("batches", [[ROWS], [[row] for row in ROWS]], ids=["together", "singly"])
def test_only_the_same_news_makes_copies_however_it_arrives(site, batches):
    for batch in batches:
        publishing.publish(batch)
    assert copy_sets() == set(map(frozenset, COPIES))


def test_an_upgrade_mends_copies_and_search_and_keeps_editors_overrides(site):
    for row in ROWS:
        publishing.publish([row])
    number = {id: each["number"] for id, each in articles.by_id(TEXTS).items()}
    # As format 2 left them, after an editor had parted one true copy.
    wrong = {"cole": "ashby", "cole again": "ashby", "roof": "fares", "choir": "fares"}
    articles.derive({number[id]: {"copy_of": number[first]} for id, first in wrong.items()})
    articles.derive({number["piers"]: {"fixed_copy_of": number["piers"]}})
    database = mongo.database()
    earlier = {"$unset": {"facts": ""}, "$set": {"bears_out_headline": True}}
    database["sketches"].update_many({}, earlier)
    database["search"].update_many({}, {"$unset": {"languages": ""}, "$set": {"terms": ["ferrie"]}})
    database["meta"].update_one({"_id": "format"}, {"$set": {"version": 2}})

    mongo.migrate(upgrade)
    assert copy_sets() == set(map(frozenset, COPIES[:2]))
    assert list(index.find("ferry fare")) == [number["fares"]]
    assert {each["version"] for each in articles.by_id(TEXTS).values()} == {1}
    publishing.publish([ROWS[0] | {"id": "later"}])
    assert articles.get("later")["copy_of"] == number["ashby"]
