"""A reader's own feeds, as a mail provider fetches them."""

from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime

import pytest
from lxml import etree

from newsrec.accounts import keys
from newsrec.base import clock
from newsrec.exports.feeds import issues
from newsrec.sources.feeds import formats
from newsrec.storage.log import exposures
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.support.stores import places_with


def address(site, reader="ann", kind="json", **options):
    answer = site.http.post(f"/readers/{reader}/feeds", params=options)
    return answer.raise_for_status().json()[f"{kind}_url"]


def fetch(site, url, method="GET"):
    return site.http.request(method, url, headers={"Authorization": ""})


def ids(site, url):
    return [item["id"] for item in fetch(site, url).raise_for_status().json()["items"]]


def logged():
    return [page for _, page in exposures.after(0, 100)]


def test_a_feed_stays_the_same_for_one_mail_and_the_next_repeats_nothing(site, pass_time):
    everything = site.stock(7)
    url = address(site, limit=3)
    head = fetch(site, url, "HEAD")
    assert (head.status_code, head.content, logged()) == (200, b"", [])
    assert len(ids(site, f"{url}&peek=true")) == 3 and logged() == []
    first = fetch(site, url).json()
    weeks = [[item["id"] for item in first["items"]]]
    assert set(site.ids("ann", peek=True)) == set(everything)  # her pages lose nothing

    everything += site.stock(1, "new")
    site.send(("ann", weeks[0][0], "read"))
    pass_time(19 * HOUR)
    assert fetch(site, url).json() == first
    [page] = logged()
    assert (page.surface, page.request_id) == ("newsletter:feed", first["_newsrec"]["request_id"])
    for _ in range(3):
        pass_time(7 * DAY)
        weeks.append(ids(site, url))
    assert sorted(id for week in weeks for id in week) == sorted(everything)


def test_trying_other_options_uses_nothing_up_and_the_hold_can_be_set(site, pass_time):
    site.stock(9)
    three = ids(site, address(site, limit=3))
    assert ids(site, address(site, limit=4))[:3] == three
    twice_a_day = address(site, "bob", limit=3, hold_hours=6)
    morning = ids(site, twice_a_day)
    pass_time(6 * HOUR + MINUTE)
    assert len({*morning, *ids(site, twice_a_day)}) == 6


def test_feeds_and_exports_repeat_nothing_of_each_other(site, tmp_path, pass_time):
    site.stock(5)
    site.profile("ann")
    fetched = ids(site, address(site, limit=2))
    site.run("export", "recommendations", "--top", 2, "--record", "--out", tmp_path / "out.csv")
    pass_time(DAY)
    [last] = ids(site, address(site, limit=2))
    assert not any(id in (tmp_path / "out.csv").read_text() for id in (*fetched, last))


def test_fetches_that_overlap_make_one_issue_and_a_day_has_only_so_many(site, monkeypatch):
    site.stock(9)
    url = address(site, limit=3)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: fetch(site, url).text, range(4)))) == 1
    assert len(logged()) == 1
    monkeypatch.setattr(issues, "MOST_A_DAY", 2)
    assert [len(ids(site, address(site, limit=limit))) for limit in (4, 5, 6)] == [4, 5, 6]
    assert len(logged()) == 2


def test_a_held_feed_loses_what_is_taken_down_or_put_behind_the_wall(site):
    site.publish("one", body="The secret.")
    site.stock(1)
    url = address(site)
    assert "secret" in fetch(site, url).text
    site.publish("one", body="The secret.", access="paywall")
    site.http.delete("/articles/a000")
    site.settle()
    [item] = fetch(site, url).json()["items"]
    assert (item["content_text"], "secret" in repr(item)) == ("Subscribers", False)


def test_both_formats_parse_and_keep_text_as_text(site):
    title, link = "Fish & chips: 1 < 2 ]]> 海", "https://paper.example/a?b=1&c=2"
    fields = {"summary": "Use &lt;b&gt; \ufffe", "author": "Bo", "image_url": "/a.jpg"}
    site.publish("one", title=title, url=link, published_at=clock.now() - 2 * DAY, **fields)
    site.stock(1, kind="sponsored")
    site.profile("ann", languages=["de"])
    for kind in ("rss", "json"):
        answer = fetch(site, address(site, kind=kind))
        assert answer.headers["Cache-Control"] == "private, no-store"
        [entry] = formats.parse(answer.content).entries
        assert (entry.title, entry.link) == (title, link)
    assert len(logged()) == 1  # the two are one issue
    both = site.http.post("/readers/ann/feeds?kind=news,sponsored").json()["rss_url"]
    items = etree.fromstring(fetch(site, both).content).findall("channel/item")
    assert {item.findtext("description") for item in items} == {"Use &lt;b&gt; ", "Anzeige"}
    first, second = (parsedate_to_datetime(item.findtext("pubDate")) for item in items)
    assert clock.now() - MINUTE < second.timestamp() * 1000 < first.timestamp() * 1000


def test_an_address_names_nobody_is_stored_nowhere_and_opens_nothing_else(site):
    issued = site.http.post("/readers/ann@example.com/feeds").json()
    token = issued["token"]
    assert "ann" not in repr(issued) and places_with(token) == set()
    assert site.http.post("/readers/ann@example.com/feeds").json() == issued
    as_key = {"Authorization": f"Bearer {token}"}
    assert site.http.get("/readers/ann@example.com/hot", headers=as_key).status_code == 401
    assert site.http.post("/readers/ann/feeds", headers=as_key).status_code == 401
    assert fetch(site, issued["rss_url"].replace(token, token[::-1])).status_code == 404


@pytest.mark.parametrize("query", ["limit=0", "hold_hours=169", "kind=advert", "reader=bob"])
def test_a_bad_option_is_refused_when_asking_and_when_fetching(site, query):
    assert site.http.post(f"/readers/ann/feeds?{query}").status_code == 400
    assert fetch(site, f"{address(site)}?{query}").status_code == 400


@pytest.mark.parametrize("path", ["/readers/ann/feeds", "/reader-feeds", "/readers/ann"])
def test_revoking_or_erasing_ends_an_address_for_good(site, path):
    bob, ended = address(site, "bob"), []
    for _ in range(2):
        ended.append(address(site))
        assert fetch(site, ended[-1]).status_code == 200
        site.http.delete(path).raise_for_status()
    assert fetch(site, address(site)).status_code == 200
    assert [fetch(site, each).status_code for each in ended] == [404, 404]
    assert fetch(site, bob).status_code == (404 if path == "/reader-feeds" else 200)


def test_an_address_follows_a_merge_and_ends_with_the_heir(site):
    site.stock(2)
    url = address(site, "visitor")
    site.send(("ann", "a000", "read"))
    site.http.post("/readers/ann/merge", json={"from": "visitor"}).raise_for_status()
    assert ids(site, url) == ["a001"]
    site.http.delete("/readers/ann")
    assert address(site, "visitor") != url and fetch(site, url).status_code == 404


def test_a_reader_who_opted_out_gets_picks_for_nobody_and_no_record(site):
    site.stock(4)
    site.send(("ann", "a000", "read"))
    for reader in ("ann", "bob"):
        site.http.put(f"/readers/{reader}/opt-out")
    assert "a000" in (hers := ids(site, address(site)))
    assert (hers, logged()) == (ids(site, address(site, "bob")), [])


def test_a_bound_keys_address_keeps_to_its_edition(site):
    site.stock(1, "north", editions=["North"])
    site.stock(1, "south", editions=["South"])
    bound = {"Authorization": f"Bearer {keys.create('north', 'server', editions=['North'])}"}
    site.settle()
    url = site.http.post("/readers/ann/feeds", headers=bound).json()["json_url"]
    assert ids(site, url) == ["north000"]
    assert fetch(site, f"{url}?edition=south").status_code == 403
    assert site.http.delete("/readers/ann/feeds", headers=bound).status_code == 403
    assert len(ids(site, address(site))) == 2
