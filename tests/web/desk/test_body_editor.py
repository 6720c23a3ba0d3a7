"""The article's form in Chromium, under a path prefix."""

import re

import pytest
from playwright.sync_api import expect

from newsrec.base.config import config
from newsrec.storage import articles
from tests.web.app.browsing import DESKTOP, Tab, served_under_a_prefix
from tests.web.desk.staff import fields_of, number_of
from tests.web.desk.test_pictures import photo

FROM_A_CMS = (
    "<h4>Prices</h4><figure><table><tbody><tr><th colspan=2><p>Cod</p></th></tr>"
    "<tr><td><p>9</p></td><td><p>m<sup>2</sup></p></td></tr></tbody></table></figure>"
    "<ol start=4><li><h3>Four</h3></li></ol><hr><pre><code>a\n  b</code></pre>"
    "<blockquote><p><q>Dear</q> <cite>Ann</cite></p></blockquote>"
    '<p><a href="https://example.com/"><code>cod</code></a> <u>is</u><br><s>not</s></p>'
)
FROM_WORD = "<h1>Stops</h1><p class=MsoNormal>&nbsp;</p>" + "".join(
    f"<p style='mso-list:l0 level{level}'><span style='mso-list:Ignore'>{bullet}</span>{text}</p>"
    for level, bullet, text in ((1, "·", "<b>Quay</b>"), (2, "a.", "North"), (1, "·", "Mill"))
)
PASTE = """(editor, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


@pytest.fixture
def tab(eve, browser, configure, settings):
    with served_under_a_prefix(configure, settings):
        tab = Tab(browser, f"{config().address}desk/", **DESKTOP)
        cookies = [
            {"name": n, "value": c.value, "url": tab.home} for n, c in eve.client.cookies.items()
        ]
        tab.page.context.add_cookies(cookies)
        tab.body = tab.page.get_by_role("textbox", name="Body")
        yield tab
        tab.page.context.close()


def saved_html():
    return re.sub(r' rel="[^"]*"| (col|row)span="1"', "", articles.get("a")["body_html"])


def test_a_cmss_article_loses_nothing_to_the_editor(site, tab):
    site.publish("a", body_html=f"<figure><img src=a.jpg></figure><div>{FROM_A_CMS}</div>")
    before = saved_html()
    tab.open(f"articles/{number_of('a')}/edit/")
    tab.body.press("x")
    tab.body.press("Control+z")
    tab.submit("Save")
    assert (saved_html(), articles.get("a").get("held")) == (before, None)

    tab.follow("Edit")
    tab.body.press("x")
    tab.submit("Save")
    expected = before.removeprefix("<figure></figure><div>").removesuffix("</div>")
    assert saved_html() == expected.replace("Prices", "xPrices")


def test_an_editor_writes_by_keyboard_pastes_and_adds_a_picture(site, tab):
    tab.open("articles/new/")
    keys = tab.page.keyboard
    tab.page.locator("[name=summary]").press("Tab")
    for key in ("ArrowRight", "Enter", "A", "Control+i", "Shift+Enter", "B"):
        keys.press(key)
    expect(tab.button("Italic")).to_have_attribute("aria-pressed", "false")
    # Not by keys: just after it takes the focus, the editor puts its own selection back.
    tab.body.evaluate("body => body.editor.commands.setTextSelection({ from: 3, to: 4 })")
    keys.press("Control+k")
    for typed in ("no address", "example.com/b"):
        tab.page.get_by_role("dialog").get_by_label("Address").fill(typed)
        keys.press("Enter")
    expect(tab.body).to_be_focused()
    tab.body.evaluate("body => body.editor.chain().focus('end').splitBlock().run()")
    tab.body.evaluate(PASTE, FROM_WORD)

    with tab.page.expect_event("dialog") as asked:
        tab.page.once("dialog", lambda dialog: dialog.dismiss())
        tab.page.get_by_role("link", name="Cancel").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"

    chooser, file = tab.page.locator("[name=picture]"), {"name": "a.png", "mimeType": "image/png"}
    chooser.set_input_files(file | {"buffer": photo().read()})
    tab.submit("Save", title="Tram", id="a", image_alt="A red tram")
    assert saved_html() == (
        '<p><em>A</em><br><a href="https://example.com/b">B</a></p><h2>Stops</h2><ul><li>'
        "<p><strong>Quay</strong></p><ol><li><p>North</p></li></ol></li><li><p>Mill</p></li></ul>"
    )
    tab.follow("See it as readers do")
    expect(tab.page.get_by_alt_text("A red tram")).to_have_js_property("naturalWidth", 40)
    tab.assert_sound()


def test_an_article_outlasts_a_lost_connection_and_a_refusal_shows_its_field(site, tab):
    tab.open("articles/new/")
    tab.page.locator("[name=title]").fill("Tram")
    tab.page.locator("[name=score]").fill("high")
    tab.body.press("A")
    tab.page.context.set_offline(True)
    with tab.page.expect_event("load"):
        tab.button("Save").click(no_wait_after=True)
    tab.page.context.set_offline(False)
    tab.page.go_back()
    expect(tab.body).to_have_text("A")

    tab.submit("Save")
    expect(tab.page.locator("[name=score]")).to_be_focused()
    expect(tab.page.locator(".errors")).to_be_in_viewport(ratio=1)
    tab.page.locator("[name=score]").fill("2")
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.page.reload()
    tab.submit("Save", score="1", id="a")
    assert (articles.get("a")["title"], saved_html()) == ("Tram", "<p>A</p>")


def test_back_to_a_form_undoes_no_colleagues_change(site, ada, tab):
    site.publish("a")
    tab.open(path := f"articles/{number_of('a')}/edit/")
    tab.submit("Save", author="Eve")
    ada.post(path, **fields_of(ada.get(path)) | {"author": "Ada"})
    tab.page.go_back(wait_until="commit")
    tab.page.wait_for_function(
        "performance.getEntriesByType('navigation')[0].type != 'back_forward'"
    )
    expect(tab.page.locator("[name=author]")).to_have_value("Ada")

    tab.page.locator("[name=author]").fill("Unsaved")
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.follow("Cancel")
    ada.post(path, **fields_of(ada.get(path)) | {"author": "Ada again"})
    tab.page.go_back()
    expect(tab.page.locator("[name=author]")).to_have_value("Unsaved")
    with tab.page.expect_navigation():
        tab.button("Save").click()
    expect(tab.page.locator(".card.bad")).to_contain_text("Ada again")
