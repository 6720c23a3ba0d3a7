"""The API's page teaches, and its examples work as they stand."""

import json
import re

import pytest
from playwright.sync_api import expect

from newsrec.accounts import keys
from newsrec.models import ApiKey, Experiment, ReaderProfile, StoredRule, Trigger, Webhook
from newsrec.web.api.operation_names import NAMES
from tests.web.api.examples import Sender, in_page_order, in_path_order
from tests.web.api.settling import settling
from tests.web.widget.hosting import serving

pytestmark = pytest.mark.slow

ARTICLE = "example-article"
SHOW = "([tags, open]) => tags.forEach(tag => ui.layoutActions.show(['operations-tag', tag], open))"


def trial_keys(origin):
    """What the introduction says to make: an editor's key, a public one and Ghost's secret."""
    ghosts = ApiKey.objects.get(digest=ApiKey.digest_of(keys.create("trial", "server")))
    public = keys.create("trial", "public", origins=[origin], **keys.limits("public", None))
    return keys.create("trial", "editor"), public, keys.signing_secret(ghosts)


@pytest.fixture
def document(site):
    return site.get("/schema")


@pytest.fixture
def send(site):
    """Sends operations' examples, and returns the last answer to each by its id."""
    sender = Sender(site.http, "http://127.0.0.1", *trial_keys("http://127.0.0.1"))

    def send_all(operations):
        answers = {}
        for method, path, operation in operations:
            answers[id := operation["operationId"]] = sender.send(method, path, operation)
            if id in ("put_article", "put_rule"):
                site.settle()
        return answers

    return send_all


def ids_in(answer):
    return [item["id"] for item in answer.json()["items"]]


def test_every_example_works_on_a_new_site_and_again_in_the_documents_order(document, send):
    for order in (in_page_order, in_path_order):
        answers = send(order(document))
        assert answers.keys() == {name.id for name in NAMES.values()}
        for id in ("next_recommended", "list_hot", "get_public_picks", "get_widget_picks"):
            assert ids_in(answers[id]) == [ARTICLE], id
        assert answers["send_events"].json() == {"added": 1, "unchanged": 0}
        assert answers["send_widget_events"].json() == {"added": 1, "unchanged": 0}
        assert answers["amend_notice"].json() == {"changed": order is in_page_order, "items": []}
        assert answers["put_rule"].json()["state"] == "live"
        assert answers["pick_headline"].json()["winner"] == "short"
        assert ids_in(answers["list_follows"]) == ["example-friend"]
        assert answers["deliver_wordpress_posts"].json()["posts"][0]["error"] is None


def test_the_example_event_counts_each_time(document, send):
    events = [each for each in in_page_order(document) if each[1].endswith("v1/events")]
    assert [send(events)["send_events"].json()["added"] for _ in range(2)] == [1, 1]


def test_the_examples_spare_real_readers_and_the_last_ones_tidy_up(site, document, send):
    real = site.stock(3)
    feed = site.http.post("/readers/ann/feeds").json()["rss_url"]
    operations = in_page_order(document)
    answers = send(each for each in operations if each[0] != "delete")
    site.settle()
    sources = {item["id"]: item["source"] for item in site.page("ann", peek=True)["items"]}
    assert sources.keys() == {*real, ARTICLE} and "pin" not in sources.values()
    assert answers["send_breaking"].json()["sent"] is False
    assert not Trigger.objects.filter(kind="breaking")

    send(each for each in operations if each[0] == "delete")
    site.settle()
    assert sorted(site.ids("ann")) == real
    assert site.http.get(feed).status_code == 200
    for model in (StoredRule, Experiment, Webhook, ReaderProfile):
        assert not model.objects.exists()


def test_no_example_holds_a_date_or_an_address_that_exists(document):
    operations = [each[2] for each in in_path_order(document)]
    examples = json.dumps(
        [[each.get("parameters"), each.get("requestBody")] for each in operations]
    )
    assert not re.search(r'\d{4}-\d\d-\d\d|"\w+_at": [1-9]', examples)
    hosts = re.findall(r"(?:://|@)([\w.-]+)", examples)
    assert hosts and all(host.endswith(".invalid") for host in hosts)


def test_every_route_has_a_summary_and_a_described_group_and_the_introduction_links_to_some(
    document,
):
    operations = [each[2] for each in in_page_order(document)]
    assert all(each["summary"] and each["description"] for each in operations)
    assert "readers can see" in operations[0]["requestBody"]["description"]
    groups = dict.fromkeys(name.tag for name in NAMES.values())
    assert [tag["name"] for tag in document["tags"] if tag["description"]] == list(groups)
    links = set(re.findall(r"\(#/(\w+)/(\w+)\)", document["info"]["description"]))
    assert links and links <= {(each["tags"][0], each["operationId"]) for each in operations}


def test_the_main_examples_work_in_the_page_itself(site, document, browser):
    with serving(settling(site)) as server:
        context = browser.new_context(user_agent="Firefox")
        context.route(lambda url: not url.startswith(server.origin), lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{server.origin}/api/v1/docs")
        page.locator(".opblock").first.wait_for()
        shown = page.locator(".opblock").evaluate_all("all => all.map(each => each.id)")
        in_order = [each[2]["operationId"] for each in in_page_order(document)]
        assert [id.rpartition("-")[2] for id in shown] == in_order
        # Swagger UI draws every open group again at each click, which is slow.
        page.evaluate(SHOW, [[tag["name"] for tag in document["tags"]], False])
        page.locator(".scheme-container .authorize").click()
        schemes = ("key", "public_key", "ghostSignature")
        for scheme, value in zip(schemes, trial_keys(server.origin), strict=True):
            form = page.locator(f".auth-container:has(h4 code:text-is('{scheme}'))")
            form.locator("input").fill(value)
            form.locator("button.authorize").click()
        page.locator(".close-modal").click()

        def execute(id, link=None):
            route = page.locator(f".opblock[id$='-{id}']")
            [tag] = (name.tag for name in NAMES.values() if name.id == id)
            if link:
                page.locator(".info a", has_text=link).click()
            else:
                page.evaluate(SHOW, [[tag], True])
                route.locator(".opblock-summary-control").click()
            route.locator(".try-out__btn").click()
            with page.expect_response(re.compile("/api/v1/")) as answered:
                route.locator(".execute").click()
            expect(route.locator(".live-responses-table")).to_contain_text(re.compile(r"20\d"))
            assert answered.value.ok
            page.evaluate(SHOW, [[tag], False])
            return answered.value

        execute("put_article", link="Publish an article")
        assert ids_in(execute("next_recommended")) == [ARTICLE]
        assert execute("send_events").json()["added"] == 1
        execute("create_pass")
        assert execute("send_widget_events").json()["added"] == 1
        assert execute("deliver_ghost_post").json()["unchanged"] == 1
        context.close()
