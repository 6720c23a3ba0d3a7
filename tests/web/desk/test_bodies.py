"""What the article's form writes for a body. `test_body_editor.py` has the browser's part."""

import pytest

from newsrec.storage import articles
from tests.web.desk.staff import fields_of, number_of

LINKED = '<p>Cod is <a href="https://example.com/" rel="noopener noreferrer">dear</a>.</p>'


def edit(editor, **fields):
    path = f"articles/{number_of('a')}/edit/"
    return editor.post(path, **fields_of(editor.get(path)) | fields)


def bodies():
    return articles.get("a").get("body"), articles.get("a").get("body_html")


@pytest.mark.parametrize(
    ("posted", "stored"),
    [
        (f"{LINKED}<p>&nbsp;</p><script>go()</script>", ("Cod is dear.", LINKED)),
        ("Cod &amp; <chips>\r\nto go", ("Cod &amp; <chips>\nto go", None)),
        ("<p></p><p><br></p>", (None, None)),
        ("", (None, None)),
    ],
)
def test_a_body_is_saved_as_safe_html_or_as_the_plain_text_that_it_is(site, eve, posted, stored):
    site.publish("a", body_html="<p>Cod is <b>cheap</b>.</p>")
    edit(eve, body=posted)
    assert (bodies(), site.get("/articles/a")["held"]) == (stored, ["body"])


def test_a_plain_body_keeps_its_lines_in_the_editor_and_in_the_app(site, eve, client):
    site.publish("a", body="Roses\nare <red>\n\nViolets")
    site.settle()
    lines = "Roses<br>are &lt;red&gt;</p>"
    assert (
        fields_of(eve.get(f"articles/{number_of('a')}/edit/"))["body"]
        == f"<p>{lines}<p>Violets</p>"
    )
    assert lines in client.get(f"/articles/{number_of('a')}").text


def test_only_a_changed_body_is_held_to_the_limit_on_html(site, eve):
    site.publish("a", body="<" * 300_000)
    assert "Saved." in edit(eve, title="Another").text
    assert "body" in edit(eve, body=f"<p>{'&lt;' * 300_000}!</p>").context["form"].errors


@pytest.mark.parametrize("theirs", [{"body": "Cod is dear."}, {"body_html": "<p>Cod is dear.</p>"}])
def test_an_editors_link_in_the_sources_words_stands_until_let_go(site, eve, theirs):
    site.publish("a", **theirs)
    before = bodies()
    for body in (LINKED, "<p>Cod is dear.</p>", "<p>Cod is cheap.</p>", LINKED):
        page = edit(eve, body=body)
        site.publish("a", **theirs)
        assert bodies()[1] == body
    assert "the source’s own links and emphasis" in page.text
    eve.post(f"articles/{number_of('a')}/let-go/", field="body")
    assert (bodies(), site.get("/articles/a")["held"]) == (before, [])


def test_a_conflict_shows_the_other_body_in_words_and_keeps_ones_own(site, eve):
    site.publish("a", body="Cod.")
    path = f"articles/{number_of('a')}/edit/"
    opened = fields_of(eve.get(path))
    site.publish("a", body_html="<p>Cod &amp; <b>chips</b>.</p>")
    refused = eve.post(path, **opened | {"body": LINKED})
    assert refused.context["conflict"]["differences"] == [("Body", "Cod & chips.", True)]
    eve.post(path, **fields_of(refused))
    assert bodies() == ("Cod is dear.", LINKED)
