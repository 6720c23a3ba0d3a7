"""On one site, one URL is one article, whichever way it came."""

import json

import pytest

from newsrec.articles import publishing
from newsrec.articles.changes import Mode
from newsrec.articles.search import index
from newsrec.articles.upgrades import upgrade
from newsrec.base import clock
from newsrec.models import FeedEntry, StoredRule, StoryFollow
from newsrec.reports.article import over_time
from newsrec.reports.receipt import receipt_for
from newsrec.sources.cms import versions
from newsrec.storage import articles, mongo
from newsrec.storage.log import events
from newsrec_core.time import DAY
from tests.support.web_server import item, rss
from tests.web.desk.staff import words_of

URL = "https://bugle.example/2026/ferry/"
FEED_ID = "feed-" + "a" * 24
GUID = "https://bugle.example/?p=7"


@pytest.fixture
def poll(site, tmp_path):
    def run(*items, **channel):
        (tmp_path / "feed.xml").write_text(rss(*items, **channel))
        counts = json.loads(site.run("import", "feed", tmp_path / "feed.xml", "--json"))
        return {name: count for name, count in counts.items() if count}

    return run


def stored():
    return {each["_id"]: each for each in articles.collection().find(articles.NO_STUB)}


def put(*rows, mode=Mode.UPDATE):
    return publishing.published(rows, mode=mode)[1]


def post(id="7", guid=GUID, **fields):
    return {"id": id, "guid": guid, "title": "Ferry", "url": URL, "status": "published"} | fields


def read_ids():
    return sorted(id for part in events.as_given() for id in part["article_id"])


def test_a_feed_adds_to_an_imported_article_and_then_brings_its_changes(poll):
    put({"id": "7", "title": "Ferry returns", "body": "The whole text. " * 20, "url": URL})
    link = "http://www.bugle.example/2026/ferry?utm_source=rss"
    assert poll(item(title="Ferry", link=link, description="In brief")) == {"updated": 1}
    [article] = stored().values()
    assert (article["title"], article["summary"]) == ("Ferry returns", "In brief")

    poll(item(title="Ferry is late", link=link, description="In brief"))
    assert [each["title"] for each in stored().values()] == ["Ferry is late"]
    assert stored()["7"]["body"] == article["body"]


def test_a_feed_does_not_bring_back_what_was_withdrawn(poll):
    put(post())
    put({"id": "7", "guid": GUID, "status": "unpublished"})
    poll(item(title="Ferry", link=URL))
    assert ["withdrawn_at" in each for each in stored().values()] == [True]


def test_a_feeds_article_takes_the_publishers_id_and_keeps_its_history(site, poll):
    poll(item(title="Ferry", link=URL, description="In brief"))
    [(old_id, before)] = stored().items()
    site.send(("ann", old_id, "read"), ("bo", "7", "read"))
    site.settle()

    site.publish("7", title="Ferry returns", url=URL)
    site.send(("cy", old_id, "read"))
    site.settle()

    assert {id: each["number"] for id, each in stored().items()} == {"7": before["number"]}
    assert site.get(f"/articles/{old_id}")["id"] == "7"
    assert site.get("/articles/7")["portrait"]["reads"] == 3
    assert read_ids() == ["7"] * 3
    assert (site.ids("bo"), site.ids("di", exclude=old_id), site.ids("di")) == ([], [], ["7"])
    assert poll(item(title="Ferry", link=URL, description="In brief")) == {"unchanged": 1}


def test_a_rule_that_names_a_former_id_is_about_the_article(site):
    put({"id": FEED_ID, "title": "Ferry", "url": URL})
    put(post())
    rule = StoredRule(pk=1, action="exclude", articles=[FEED_ID]).for_engine()
    assert rule.is_about(articles.facts(stored()["7"]))


def test_an_editors_word_outlasts_a_new_id(site, eve):
    put({"id": FEED_ID, "title": "Fery", "url": URL})
    put({"id": FEED_ID, "title": "Ferry", "withdrawn_at": clock.now()}, mode=Mode.EDIT)
    site.publish("7", title="Fery", url=URL)
    assert (stored()["7"]["title"], "withdrawn_at" in stored()["7"]) == ("Ferry", True)


def test_the_sites_own_word_replaces_all_that_an_aggregator_said(poll):
    poll(item(title="Look at this", link=URL, description="Forged"), home="https://links.example/")
    poll(item(title="Ferry", link=URL))
    poll(item(title="Look again", link=URL, description="Forged"), home="https://links.example/")
    assert [(each["title"], each.get("summary")) for each in stored().values()] == [("Ferry", None)]


@pytest.mark.parametrize(
    ("first", "second", "ids"),
    [
        ({}, {}, {"b"}),
        ({}, {"title": "Another"}, {"a", "b"}),
        ({"published_at": DAY, "body": "Rain."}, {"body": "Sun."}, {"a", "b"}),
        ({"withdrawn_at": DAY}, {}, {"a", "b"}),
        ({"url": "https://bugle.example/"}, {"url": "https://bugle.example/"}, {"a", "b"}),
        ({}, {"url": URL.replace("bugle", "herald")}, {"a", "b"}),
    ],
    ids=["the same", "two headlines", "a daily column", "replaced", "the home page", "two sites"],
)
def test_two_ids_of_the_publishers_are_joined_only_if_they_say_the_same(site, first, second, ids):
    put({"id": "a", "title": "Ferry", "url": URL} | first)
    put({"id": "b", "title": "Ferry", "url": URL} | second)
    assert stored().keys() == ids


def test_a_post_is_known_by_its_guid_and_takes_no_other_sites_id(site):
    put({"id": "wp-7", "title": "An earlier headline", "url": URL})
    assert put(post(), post(url=URL + "moved")) == ["wp-7", "wp-7"]
    theirs = post("8", "https://herald.example/?p=8", url="https://herald.example/a")
    ours = post("8", "https://bugle.example/?p=8", url="https://bugle.example/a")
    first = put(theirs, ours)
    assert first[0] == "8" != first[1]
    assert put(ours, theirs) == first[::-1]
    assert len(stored()) == 3


def test_a_cloned_draft_does_not_withdraw_the_post_whose_guid_it_has(site):
    put(post())
    put(post("8", url="https://bugle.example/?p=8", status="unpublished"))
    assert {id: "withdrawn_at" in each for id, each in stored().items()} == {"7": False}


def test_an_export_from_before_a_post_was_trashed_is_out_of_date(site):
    put(exported := post(updated_at=2 * DAY))
    put(post(updated_at=3 * DAY, status="unpublished"))
    assert versions.compared([exported]).outdated == [exported]


@pytest.mark.parametrize("title", ["Ferry", '{"rendered":"Ferry"}'])
def test_a_post_updates_what_a_file_said_of_it(site, title):
    put({"id": "7", "title": title})
    assert put(post()) == ["7"]


@pytest.mark.parametrize("url", ["https://bugle.example/old", None])
def test_a_post_leaves_an_unrelated_article_with_its_id_alone(site, url):
    put({"id": "7", "title": "From the old system", "url": url})
    assert put(post()) != ["7"]
    assert stored()["7"]["title"] == "From the old system"


def test_a_new_post_at_a_trashed_ones_url_is_its_own_article(site):
    put(post())
    put({"id": "7", "guid": GUID, "status": "unpublished"}, post("9", GUID + "9"))
    assert {id: "withdrawn_at" in each for id, each in stored().items()} == {"7": True, "9": False}


def test_a_row_without_an_id_goes_to_the_article_at_its_url_or_else_makes_one(site):
    put({"id": "7", "title": "Ferry", "url": URL})
    rows = [{"title": "Ferry", "url": URL + end} for end in ("amp/", "2")]
    ids = put(*rows)
    assert (ids[0], set(ids), put(*rows)) == ("7", stored().keys(), ids)
    assert len(stored()) == 2


def test_a_changed_url_joins_the_page_that_was_found_there(site):
    put(post())
    put({"url": URL + "new", "title": "Ferry | Bugle", "access": "paywall"})
    put(post(url=URL + "new", access="free"))
    assert {id: each["access"] for id, each in stored().items()} == {"7": "paywall"}


def test_an_editors_slip_of_an_address_joins_nothing(site):
    put({"id": FEED_ID, "title": "Ferry", "url": URL}, {"id": "8", "title": "Budget"})
    put({"id": "8", "url": URL}, mode=Mode.EDIT)
    assert stored().keys() == {FEED_ID, "8"}


@pytest.mark.parametrize(
    ("links", "titles", "count"),
    [
        (("/wrek/a-7712", "/wreck/a-7712"), ("Wrek", "A wreck goes on show"), 1),
        (("/2026/wrek-on-show", "/2026/wreck-on-show"), ("Wrek on show", "Wreck on show"), 1),
        (("/wreck/a-7712", "/wreck/a-7713"), ("Wreck", "Wreck"), 2),
        (("/2026/wreck", "/2026/ferry"), ("Wreck on show", "Ferry is late"), 2),
        (("/part-1", "/part-2"), ("The wreck, part 1", "The wreck, part 2"), 2),
    ],
)
def test_a_corrected_slug_keeps_its_article(poll, links, titles, count):
    same = {"description": "From June.", "pubDate": "Wed, 16 Dec 2020 08:00:00 GMT"}
    for link, title in zip(links, titles, strict=True):
        poll(item(title=title, link=link, guid=link, **same))
    assert [each["title"] for each in stored().values()] == list(titles[-count:])


def test_an_entry_that_a_feed_repeats_with_a_numbered_guid_is_one_article(poll):
    first, second = (item(title=f"Fire {n}", link=URL, guid=f"{URL}#{n}") for n in range(2))
    poll(first)
    poll(second, first)
    assert [each["title"] for each in stored().values()] == ["Fire 1"]


@pytest.fixture
def old_twins(site, roll_up):
    """Two twins with a history each, as an earlier version stored them, and their numbers."""
    put({"id": "7", "title": "Ferry returns"}, {"id": FEED_ID, "title": "Ferry", "summary": "Pier"})
    site.settle()
    site.page("ann")
    site.send(("ann", FEED_ID, "read"), ("bo", "7", "read"), ("cy", FEED_ID, "collect"))
    roll_up()
    numbers = [stored()[id]["number"] for id in ("7", FEED_ID)]
    StoryFollow.objects.create(reader_id="ann", article=numbers[1], since=1)
    articles.derive({numbers[0]: {"url": URL}, numbers[1]: {"url": URL + "?utm_source=rss"}})
    mongo.database()["meta"].update_one({"_id": "format"}, {"$set": {"version": 4}})
    return numbers


def test_an_upgrade_joins_twins_with_their_history(site, old_twins, eve, tmp_path):
    number, twin = old_twins
    mongo.migrate(upgrade)
    site.settle()

    site.run("export", "articles", "--out", out := tmp_path / "out.jsonl")
    [exported] = map(json.loads, out.read_text().splitlines())
    assert (exported["id"], exported["title"], exported["summary"]) == (
        "7",
        "Ferry returns",
        "Pier",
    )
    portrait = site.get(f"/articles/{FEED_ID}")["portrait"]
    assert (portrait["reads"], portrait["collections"], read_ids()) == (2, 1, ["7"] * 3)
    assert sum(step.read for step in over_time(number, clock.now())[1]) == 2
    assert [each.served for each in receipt_for(number).surfaces] == [2]
    assert [each.article for each in StoryFollow.objects.all()] == [number]
    assert (list(index.find("pier")), site.ids("di")) == ([number], ["7"])
    assert eve.client.get(f"/desk/articles/{twin}/").url == f"/desk/articles/{number}/"
    assert "1 article" in words_of(eve.get("articles/"))


@pytest.mark.parametrize("protection", ["withdrawn_at", "retraction"])
def test_what_took_one_twin_down_holds_for_the_article(site, old_twins, protection):
    value = clock.now() if protection == "withdrawn_at" else "It was wrong."
    changed = {protection: value, "expires_at": clock.now(), "held": {protection: None}}
    articles.derive({old_twins[1]: changed})
    mongo.migrate(upgrade)
    site.settle()
    assert (stored()["7"][protection], site.ids("di")) == (value, [])


@pytest.mark.parametrize("home", ["https://bugle.example/", "https://links.example/"])
def test_entries_that_share_an_articles_link_do_not_write_over_it(poll, home):
    put({"id": "7", "title": "Ferry: live", "body": "The whole text.", "url": URL})
    for text in ("A note.", "A longer note than before."):
        notes = f"<content:encoded>{text}</content:encoded>"
        titles = {f"{URL}#{n}": f"Note {n} {text}" for n in range(2)}
        poll(*(item(notes, title=t, link=u, guid=u[-1]) for u, t in titles.items()), home=home)
        assert (stored()["7"]["title"], stored()["7"]["body"]) == ("Ferry: live", "The whole text.")


@pytest.mark.parametrize("at_once", [True, False])
def test_a_file_that_still_has_both_twins_gives_one_article_with_both_ids(site, at_once):
    rows = {"id": "7", "title": "Ferry returns"}, {"id": FEED_ID, "title": "Ferry", "summary": "Up"}
    rows = [row | {"url": URL} for row in rows]
    for part in [rows] if at_once else [rows[:1], rows[1:]]:
        put(*part)
    assert publishing.publish(rows).updated == 0
    assert [articles.get(FEED_ID)[name] for name in ("_id", "title", "summary")] == [
        *("7", "Ferry returns", "Up")
    ]


def test_a_rule_that_names_a_former_id_is_paced_by_the_article(site):
    put({"id": FEED_ID, "title": "Ferry", "url": URL})
    put({"id": "7", "title": "Ferry", "url": URL})
    assert [each.id for each in articles.with_copies([FEED_ID])] == ["7"]


@pytest.mark.parametrize(("title", "count"), [("Ferry", 1), ("Another site's ferry", 2)])
def test_an_entry_is_the_article_that_has_only_its_path_and_its_headline(poll, title, count):
    put({"id": "7", "title": "Ferry", "url": "/2026/ferry"})
    poll(item(title=title, link=URL))
    assert len(stored()) == count


def test_a_row_of_your_own_is_the_post_that_has_its_url_and_its_headline(site):
    put(post(published_at=DAY, body="It is back."))
    put({"id": "ferry", "title": "Ferry", "url": URL})
    assert (list(stored()), put(post())) == (["ferry"], ["ferry"])


def test_an_entry_that_an_earlier_version_saw_does_not_undo_the_publishers_fields(poll):
    poll(entry := item(title="Ferry", link=URL, category="Home page"))
    put({"id": "7", "title": "Ferry returns", "url": URL, "category": "Town"})
    FeedEntry.objects.update(digest="of other fields", field_digests={})
    assert poll(entry) == {"unchanged": 1}
