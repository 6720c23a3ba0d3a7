"""Settings that an admin changes on the desk."""

from dataclasses import replace

from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.models.tuning import TUNABLE
from newsrec.pages.batch_site import OfflineSite
from newsrec.policy.rule_cache import tuned_policy
from tests.web.desk.staff import last_change

TUNED = {
    "aim": "time",
    "group_share": 0.2,
    "newcomer_reads": 3,
    "personalise": False,
    "longest_run": 0,
    "fresh_share": 0.5,
    "fresh_hours": 1.5,
    "disabled_sources": ("hot",),
    "extra_sources": ("als",),
    **dict.fromkeys(("hot_like_weight", "hot_collection_weight", "hot_read_weight"), 2),
    **dict.fromkeys(("hot_window_hours", "friends_hours", "friends_weight", "mail_articles"), 9),
    **dict.fromkeys(("suggestion_showings", "suggestion_rest_days"), 4),
    **dict.fromkeys(("push_budget", "push_friends", "quiet_from_hour", "quiet_until_hour"), 5),
    "push_bar": 0.5,
}


def test_a_setting_acts_without_a_restart_and_secrets_stay_hidden(site, ada, configure):
    site.stock(5)
    site.send(("ann", "a001", "read"))
    refused = ada.post("settings/", fresh_share="2", disabled_sources="nothing")
    assert refused.context["form"].errors.keys() == {"fresh_share", "disabled_sources"}
    ada.post("settings/", disabled_sources="trending, hot")
    site.settle()
    assert {item["source"] for item in site.page("bob")["items"]} == {"newest"}
    assert last_change()[1:] == ({"value": None}, {"value": "trending, hot"})
    ada.post("settings/", disabled_sources="")
    site.settle()
    assert "trending" in {item["source"] for item in site.page("cy")["items"]}
    configure(mail_url="smtp://user:hunter2@example.com")
    configure(rule_database_url="postgresql://user:hunter2@example.com/news")
    shown = ada.get("settings/").text
    assert "NEWSREC_RULE_DATABASE_URL" in shown
    assert '<select name="personalise"' in shown and "Default: true" in shown
    assert "hunter2" not in shown


def test_every_setting_on_offer_reaches_pages_jobs_and_exports(site, ada):
    assert TUNED.keys() == set(TUNABLE)
    ada.post("settings/", **TUNED | {"personalise": "false"})
    site.settle()
    expected = replace(policy(), **TUNED)
    assert site.state.site_cache.policy == tuned_policy() == expected
    assert OfflineSite.as_of(clock.now()).policy == replace(expected, fresh_share=0)


def test_the_longest_run_changes_the_next_page(site, ada):
    sport = site.stock(3, "sport", category="Sport")
    site.stock(3, "city", hours_old=48, category="City")
    site.send(*((reader, id, "read") for id in sport for reader in ("ann", "bob")))

    def sections_with(longest_run):
        ada.post("settings/", longest_run=longest_run)
        site.settle()
        return [item["category"] for item in site.page("cy", peek=True)["items"][:3]]

    assert sections_with(0) == ["Sport", "Sport", "Sport"]
    assert sections_with(1) == ["Sport", "City", "Sport"]
