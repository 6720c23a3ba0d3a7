import pytest

from newsrec.accounts import keys
from newsrec.base import clock
from newsrec.headlines.findings import in_period
from newsrec.models import AuditEntry, HeadlineCount, HeadlineReader, HeadlineTest
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.headlines.newsroom import BOLD, OWN, PATH, VARIANTS


def pick(site, name):
    return site.http.post(f"{PATH}/winner", json={"name": name})


def test_the_same_variants_do_not_restart_a_test_but_others_do(newsroom):
    assert newsroom.start().status_code == 201
    newsroom.show("bold", 3, 1)
    assert newsroom.start(newsroom.result()["variants"]).status_code == 200
    assert newsroom.figures("showings") == [0, 3]

    newsroom.show("bold", 2, 1)
    assert newsroom.start([*VARIANTS, {"title": "A third"}]).status_code == 201
    assert newsroom.figures("name") == ["plain", "bold", "C"]
    assert newsroom.figures("showings") == [0, 0, 0]


def test_bad_variants_are_refused(newsroom):
    refusals = {
        "variants must have at least 2": VARIANTS[:1],
        "no more than 8": [{"title": str(n)} for n in range(9)],
        "same name": [VARIANTS[0], VARIANTS[0] | {"title": "Other"}],
        "same headline": [{"title": "Same"}, {"title": "Same"}],
        "title is empty": [VARIANTS[0], {"title": " "}],
        "image is none of": [VARIANTS[0], {"title": "B", "image": "x"}],
        "image_url": [VARIANTS[0], {"title": "B", "image_url": "javascript:x"}],
    }
    for said, variants in refusals.items():
        answer = newsroom.start(variants)
        assert answer.status_code == 400
        assert said in answer.json()["detail"]
    assert not HeadlineTest.objects.exists()


def test_a_variant_with_no_name_gets_a_letter_that_is_free(newsroom):
    answer = newsroom.start([{"title": "One"}, {"name": "A", "title": "Two"}, {"title": "Three"}])
    assert [each["name"] for each in answer.json()["variants"]] == ["B", "A", "C"]


def test_a_key_tests_only_its_own_editions_articles(site, newsroom):
    site.publish("south", editions=["south"])
    bound = {"Authorization": f"Bearer {keys.create('north', 'server', editions=['north'])}"}
    site.state.key_cache.refresh()
    body = {"variants": VARIANTS}
    assert site.http.put("/articles/south/headlines", json=body, headers=bound).status_code == 404
    assert site.http.put(PATH, json=body, headers=bound).status_code == 403
    newsroom.start()
    assert site.http.delete(PATH, headers=bound).status_code == 403


def test_a_settled_test_ends_after_a_minute_and_cards_keep_the_winner(newsroom, pass_time):
    newsroom.start()
    newsroom.show("plain", 400, 40)
    newsroom.show("bold", 400, 100)
    assert newsroom.result()["state"] == "running"
    pass_time(MINUTE)

    result = newsroom.result()
    assert (result["ending"], result["winner"]) == ("settled", "bold")
    assert result["gain"]["low"] < result["gain"]["estimate"] < 1.5 < result["gain"]["high"]
    assert result["summary"].startswith(f"“{BOLD}” won after 800 showings. It gets about 1")
    assert {newsroom.card(f"r{n}")["title"] for n in range(8)} == {BOLD}
    assert newsroom.start().status_code == 200
    assert newsroom.result()["state"] == "ended"
    assert not HeadlineReader.objects.exists() and not HeadlineCount.objects.exists()


def test_a_small_sites_test_ends_in_three_days_and_claims_little(newsroom, pass_time):
    newsroom.start()
    newsroom.show("plain", 20, 2)
    newsroom.show("bold", 20, 4)
    pass_time(3 * DAY)

    result = newsroom.result()
    assert (result["ending"], result["winner"]) == ("timed_out", "bold")
    assert result["summary"].startswith("There was no clear winner")
    assert result["gain"]["low"] < 0 < result["gain"]["estimate"] < 0.3


def test_a_test_that_nobody_saw_has_no_winner(newsroom, pass_time):
    newsroom.start()
    pass_time(3 * DAY)
    assert newsroom.result()["winner"] is None
    assert newsroom.card("ann")["variant"] is None


def test_an_editor_picks_a_winner_once_and_can_remove_it(site, newsroom):
    newsroom.start()
    names = ("other", "bold", "bold", "plain")
    assert [pick(site, name).status_code for name in names] == [400, 200, 200, 409]
    assert newsroom.figures("share") == [0, 1]
    assert newsroom.card("ann")["title"] == BOLD
    assert site.get("/articles/bridge")["title"] == OWN

    assert [site.http.delete(PATH).status_code for _ in range(2)] == [204, 404]
    site.settle()
    assert (newsroom.card("ann")["title"], site.http.get(PATH).status_code) == (OWN, 404)
    entries = AuditEntry.objects.filter(verb__contains="headline").order_by("pk")
    assert [entry.verb.split()[0] for entry in entries] == ["started", "ended", "removed"]


def test_an_article_sent_again_keeps_its_test_and_its_winner(site, newsroom):
    newsroom.start()
    site.publish("bridge", title=OWN, summary="New words")
    assert newsroom.result()["state"] == "running"
    pick(site, "bold")
    site.publish("bridge", title=OWN, summary="Newer words")
    site.settle()
    card = newsroom.card("ann")
    assert (card["title"], card["summary"]) == (BOLD, "Newer words")


@pytest.mark.parametrize("has_ended", [False, True])
@pytest.mark.parametrize("change", [{"title": "Vote is put off"}, {"correction": "Not approved"}])
def test_a_new_headline_or_a_correction_beats_any_variant(site, newsroom, change, has_ended):
    newsroom.start()
    newsroom.set_shares(0, 1)
    if has_ended:
        pick(site, "bold")
    site.publish("bridge", **{"title": OWN} | change)
    site.state.site_cache.refreshed()  # before the watcher has noticed

    card = newsroom.card("ann")
    assert (card["title"], card["variant"]) == (change.get("title", OWN), None)
    assert newsroom.result()["ending"] == ("picked" if has_ended else "edited")


def test_a_correction_that_a_cms_leaves_out_next_time_ends_no_test(site, newsroom):
    site.publish("bridge", title=OWN, correction="Six piers, not nine")
    newsroom.start([VARIANTS[0], {"title": "Bridge &amp; tunnel"}])
    site.publish("bridge", title=OWN)
    assert newsroom.result()["state"] == "running"
    assert newsroom.figures("title") == [OWN, "Bridge & tunnel"]


def test_a_withdrawal_ends_a_test_and_no_other_can_start(site, newsroom):
    newsroom.start()
    site.http.delete("/articles/bridge")
    assert newsroom.result()["ending"] == "withdrawn"
    assert newsroom.start(VARIANTS[::-1]).status_code == 409


@pytest.mark.parametrize("tested", [["first"], ["second"], ["first", "second"]])
def test_a_test_follows_its_article_into_a_twin(site, tested):
    for id in ("first", "second"):
        site.publish(id, title=OWN, url=f"https://example.com/{id}")
    for id in tested:
        site.http.put(f"/articles/{id}/headlines", json={"variants": VARIANTS})
    site.publish("second", title=OWN, url="https://example.com/first")
    site.settle()

    found = [site.get(f"/articles/{id}/headlines") for id in ("first", "second")]
    assert found[0] == found[1] and found[0]["state"] == "running"
    [card] = site.page("ann")["items"]
    assert card["variant"]
    assert HeadlineTest.objects.filter(ended_at=None).count() == 1


def test_a_periods_findings_are_of_the_tests_that_ran_in_it(site, newsroom, pass_time):
    began = clock.now()
    newsroom.start()
    pick(site, "bold")
    pass_time(2 * HOUR)
    site.http.put("/articles/ferry/headlines", json={"variants": [{"title": "A"}, {"title": "B"}]})

    [ended] = in_period(began, began + HOUR)
    assert ended.sentence.startswith(f"An editor picked “{BOLD}”")
    [running] = in_period(began + HOUR, began + DAY)
    assert running.article["_id"] == "ferry"
