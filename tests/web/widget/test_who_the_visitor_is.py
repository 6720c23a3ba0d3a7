"""Consent from a TCF banner, readers who sign in, and visitors who are only counted."""

import json

from playwright.sync_api import expect

from newsrec_core.time import DAY
from tests.support.processes import eventually
from tests.web.widget.tabs import stop_clock
from tests.web.widget.visitors import logged_events, logged_pages

# As the IAB's CMP API specifies: a listener hears the current state at once, then each change.
BANNER = """{
    const listeners = [];
    let state = { gdprApplies: true, cmpStatus: "loading" };
    window.__tcfapi = (command, version, listener) => {
        if (command === "addEventListener" && version === 2) listeners.push(listener);
        listener(state, true);
    };
    window.announce = (news) => listeners.forEach((listener) => listener((state = news), true));
}"""
WITH_BANNER = '<script src="/banner.js"></script>'


def announce(stage, status, *purposes):
    consents = {purpose: purpose in purposes for purpose in range(1, 12)}
    news = {"gdprApplies": True, "eventStatus": status, "purpose": {"consents": consents}}
    stage.tab.evaluate("news => announce(news)", news)


def token_for(site, reader):
    return site.http.post(f"/readers/{reader}/token").raise_for_status().json()["token"]


def next_layout(stage):
    return stage.tab.expect_response("**/layout?*")


def readers():
    return [page.reader_id for page in logged_pages()]


def test_a_tcf_banner_gives_and_withdraws_consent_but_never_by_asking(stage, newsroom):
    stop_clock(stage.tab)
    stage.paper.add_file("/banner.js", "text/javascript", BANNER)
    stage.open(stage.tag())
    expect(stage.picks).to_have_count(4)
    stage.tab.evaluate(f"() => {BANNER}")  # it loads after the widget
    stage.run_clock(1000)
    announce(stage, "cmpuishown", 1, 5, 6)
    announce(stage, "useractioncomplete", 1, 2, 3, 4)  # for adverts only
    stage.tab.evaluate("announce({ gdprApplies: false })")
    assert stage.stored() == []
    with next_layout(stage):
        announce(stage, "useractioncomplete", 1, 5, 6)
    [reader] = readers()

    stage.open(WITH_BANNER + stage.tag('data-consent="denied"'))
    announce(stage, "cmpuishown")
    stage.run_clock(60_000)
    stage.open(WITH_BANNER + stage.tag('data-consent="denied"'))
    expect(stage.picks).to_have_count(4)
    with next_layout(stage):
        announce(stage, "tcloaded", 1, 5, 6)
    announce(stage, "cmpuishown")
    assert (readers(), "POST erase" in stage.requests) == ([reader] * 2, False)
    announce(stage, "useractioncomplete", 1, 5)
    eventually(lambda: (stage.stored(), readers()) == ([], []))

    stage.open(WITH_BANNER + stage.tag('data-consent="outside-gdpr"'))
    expect(stage.picks).to_have_count(4)
    assert stage.stored() == []
    stage.tab.evaluate("announce({ gdprApplies: false })")
    eventually(readers)


def test_a_tcf_banner_for_adverts_leaves_the_pages_own_consent_alone(stage, newsroom):
    stop_clock(stage.tab)
    stage.paper.add_file("/banner.js", "text/javascript", BANNER)

    def open_and_hear(options, *purposes):
        stage.open(WITH_BANNER + stage.tag(options))
        announce(stage, "tcloaded", *purposes)
        expect(stage.picks).to_have_count(4)

    open_and_hear('data-consent="granted"', 1, 2, 3, 4)
    [reader_pass] = stage.stored()
    open_and_hear("", 1, 2, 3, 4)  # consent was given on an earlier page
    open_and_hear("", 1, 5, 6)
    stage.consent(True)  # the page answers for itself, though later than the banner
    open_and_hear("")
    assert (stage.stored(), len(readers()), len(set(readers()))) == ([reader_pass], 4, 1)

    open_and_hear('data-consent="denied"', 1, 2, 3, 4)
    stage.run_clock(5000)
    eventually(lambda: (stage.stored(), readers()) == ([], []))


def test_signing_in_brings_the_history_along_and_withdrawing_spares_the_account(
    site, stage, newsroom
):
    token = token_for(site, "ada")
    stage.open(stage.tag('data-consent="granted"'), "/tram")
    expect(stage.picks).to_have_count(4)
    eventually(logged_events)
    with next_layout(stage):
        stage.sign_in(token)
    assert readers() == ["ada", "ada"]
    assert set(logged_events("reader_id")) == {("ada",)}
    assert stage.stored() == [""]

    stage.layouts()
    stage.open(stage.tag(f'data-token="{token}"'), "/ferry")
    eventually(lambda: ("ada", "ferry", "read") in logged_events("reader_id", "article_id", "type"))
    expect(stage.picks).to_have_count(3)
    assert stage.layouts() == ["POST"]
    with next_layout(stage):
        stage.sign_in(None)  # the consent of the first page still holds
    assert [reader[:7] for reader in sorted(readers())] == ["ada", "ada", "ada", "widget:"]
    with next_layout(stage):
        stage.sign_in(token)
    with next_layout(stage) as anonymous:
        stage.consent(False)
    assert (anonymous.value.request.method, readers(), stage.stored()) == ("GET", ["ada"] * 5, [])

    stage.layouts()
    stage.open(stage.tag(f'data-token="{token}"'), "/bridge")  # the page doesn't repeat the refusal
    expect(stage.picks).to_have_count(4)
    assert (stage.layouts(), stage.stored(), stage.warnings) == (["GET"], [], [])


def test_a_token_may_be_promised_and_gives_way_to_a_refusal_or_its_age(
    site, stage, newsroom, pass_time
):
    stop_clock(stage.tab)
    token = token_for(site, "ada")
    promise = "newsrecToken = [new Promise((resolve) => (window.give = resolve))];"
    stage.paper.add_file("/promise.js", "text/javascript", promise)
    stage.open('<script src="/promise.js"></script>' + stage.tag('data-consent="granted"'))
    stage.tab.evaluate("token => give(token)", token)
    expect(stage.picks).to_have_count(4)
    assert (stage.layouts(), readers(), stage.stored()) == (["POST"], ["ada"], [""])

    stage.paper.add_file("/gpc.js", "text/javascript", "navigator.globalPrivacyControl = true")
    signed_in = f'data-token="{token}"'
    for content in (
        stage.tag(f'{signed_in} data-consent="denied"'),
        '<script src="/gpc.js"></script>' + stage.tag(f'{signed_in} data-consent="granted"'),
    ):
        stage.open(content)
        expect(stage.picks).to_have_count(4)
        assert "POST" not in stage.layouts()

    stage.open(stage.tag(f'{signed_in} data-consent="granted"'))
    expect(stage.picks).to_have_count(4)
    back = "dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))"
    with next_layout(stage) as after_withdrawing_elsewhere:
        stage.tab.evaluate(f"localStorage.clear(); {back}")
    assert after_withdrawing_elsewhere.value.request.method == "GET"

    pass_time(2 * DAY)
    for no_token in (token, "Please sign in"):
        stage.open(stage.tag(f'data-token="{no_token}" data-consent="granted"'))
        expect(stage.picks).to_have_count(4)
    assert [reader[:7] for reader in sorted(readers())] == ["ada", "ada", "widget:", "widget:"]
    assert stage.warnings == ["newsrec: That isn't a reader's token."]


def test_visitors_are_counted_without_a_reader_if_the_publisher_chose_it(
    stage, newsroom, configure
):
    stage.open(stage.tag('data-list="hot"'), "/tram")
    expect(stage.picks).to_have_count(4)
    assert "POST events" not in stage.requests

    configure(widget_counts_visitors=True)
    for name, tags in [("ferry", stage.tag() * 2), ("bridge", stage.tag('data-list="none"'))]:
        with stage.answer_to("read") as read:
            stage.open(tags, f"/{name}")
        report = {"type": "read", "url": f"{stage.origin}/{name}"}
        assert json.loads(read.value.request.post_data) == {"events": [report]}
        assert read.value.json()["added"] == 1
    assert (stage.requests.count("POST events"), stage.stored(), logged_events()) == (2, [], [])


def test_a_page_reports_its_wall_and_a_payment_once_there_is_consent(stage, newsroom):
    stage.paper.add_file("/wall.js", "text/javascript", 'window.newsrecEvents = ["paywall"];')
    stage.open('<script src="/wall.js"></script>' + stage.tag('data-list="none"'), "/tram")
    assert logged_events() == []
    stage.consent(True)
    eventually(lambda: ("paywall", "tram") in logged_events("type", "article_id"))
    stage.open(stage.tag('data-list="none"'), "/thanks")
    stage.tab.evaluate("(window.newsrecEvents ||= []).push('subscribe')")
    eventually(lambda: ("subscribe", None) in logged_events("type", "article_id"))
