"""All of a page's tags make one layout."""

import json
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.processes import eventually
from tests.web.widget.visitors import logged_pages


def test_tags_share_one_request_and_a_later_one_repeats_nothing(site, stage, newsroom):
    stage.stock(site, ["park", "market", "school"])
    options = ("", 'data-list="hot"', 'data-list="hot"', 'data-list="latest" data-module="river"')
    tags = [stage.tag(f'{each} data-limit="1"') for each in options]
    tags[2] = tags[2].replace("?key", "?ver=2&amp;key")  # another download, which ends later
    held_back = stage.bare_tag('type="text/plain"')
    stage.open("".join(tags) + held_back + '<div id="later"></div>')
    expect(stage.picks).to_have_count(4)
    assert (stage.layouts(), stage.harm()) == (["GET"], [])
    first = stage.titles()

    stage.insert_as_tag_manager(key=stage.key, target="#later", list="hot", surface="end", limit=9)
    expect(stage.picks).to_have_count(8)
    assert (stage.layouts(), stage.titles()[:4], len(set(stage.titles()))) == (["GET"], first, 8)

    stage.consent(True)
    [page] = eventually(logged_pages)
    assert [module[:2] for module in map(tuple, page.modules)] == [
        *[("recommended", "recommended"), ("hot", "hot"), ("hot-2", "hot")],
        *[("river", "latest"), ("end", "hot")],
    ]
    assert stage.layouts() == ["POST"]


def test_each_tag_has_its_filters_and_a_bad_one_blanks_only_itself(site, stage, newsroom):
    site.publish("locked", access="paywall")
    site.publish("column", author="Ada Lane", tags=["opinion"])
    site.publish("sketch", author="Ada Lane", tags=["satire"], editions=["north"])
    site.publish("guide", kind="evergreen")
    site.settle()
    tags = [
        stage.tag('data-access="paywall"'),
        stage.tag('data-module="broken" data-kind="gossip"'),
        stage.tag('data-author="Ada Lane" data-edition="south"').replace("?", "?x&not-tag=satire&"),
        stage.tag(f'data-kind="evergreen" data-exclude="{"x" * 5000}"'),  # too long for a URL
    ]
    sent = []
    stage.tab.on("request", lambda request: sent.append(parse_qs(urlsplit(request.url).query)))
    stage.open("".join(tags))
    expect(stage.picks.locator("b")).to_have_text(["locked", "column", "guide"])
    [warning] = stage.warnings
    assert warning.startswith("newsrec: No picks for broken: kind must be news")
    [module] = json.loads([query for query in sent if "modules" in query][-1]["modules"][0])
    assert (module["edition"], module["not_tag"]) == ("south", "satire")


def test_another_editions_tag_costs_the_visitor_nothing(site, stage, newsroom):
    bound = ("--role", "public", "--origin", stage.origin, "--edition", "north")
    key = site.run("key", "create", "north", *bound).splitlines()[-1]
    options = f'data-key="{key}" data-consent="granted"'
    stage.open(stage.tag(f'{options} data-edition="south"') + stage.tag(options))
    expect(stage.picks).to_have_count(4)
    [page], [reader_pass], [warning] = logged_pages(), stage.stored(), stage.warnings
    assert reader_pass.startswith(page.reader_id) and "only for north" in warning
