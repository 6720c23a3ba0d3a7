"""Markup and entities are read by one rule, and `body_html` follows `body`."""

import pytest

from newsrec.articles import publishing
from newsrec.articles.changes import Mode
from newsrec.storage import articles
from newsrec.text.plain_text import from_either, without_markup
from newsrec.text.safe_html import sanitised

MARKUP = '<p>Cod is <em>dear</em>.</p><p>See <a href="https://bugle.example/fish">why</a>.</p>'


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("Fish &amp; chips &#8211; a guide", "Fish & chips – a guide"),
        ("Film <Blue Harbour> opens &#8211; review", "Film <Blue Harbour> opens – review"),
        ("<i>Film</i> <A Blue Harbour> opens", "Film <A Blue Harbour> opens"),
        ("<!-- wp:paragraph --><p class='a'>Cod</p><!-- /wp:paragraph --><p>Hake", "Cod\n\nHake"),
        ("One<br>two <script>steal()</script>", "One\n\ntwo"),
        ("&amp;lt;b&amp;gt;", "&lt;b&gt;"),
    ],
)
def test_tags_and_entities_are_read_once(given, read):
    assert without_markup(given) == from_either(given) == read


@pytest.mark.parametrize(
    "text", ["a <b and c> d", "AT&T; /?a=1&copy=2", "One\ntwo  <3", "<b> tags"]
)
def test_text_without_markup_stays_as_it_is(text):
    assert without_markup(text) == text


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ('<p onclick="x()" style="a:b">Cod<img src=x onerror=y()></p>', "<p>Cod</p>"),
        (
            '<a href="javascript:x()">a</a><script>x()</script>',
            '<a rel="noopener noreferrer">a</a>',
        ),
        ("<figure><img src=a><figcaption>A bus</figcaption></figure>", "<figure></figure>"),
        ("One <b>two</b>\n\nThree", "<p>One <b>two</b></p><p>Three</p>"),
        ("<h1>Cod</h1>", "<h2>Cod</h2>"),
    ],
)
def test_html_keeps_only_what_is_safe(given, safe):
    assert sanitised(given) == sanitised(safe) == safe


def test_a_headline_that_quotes_code_keeps_it(site):
    site.publish("a", title=(title := "Why <script>alert(1)</script> is <b>bad</b>"))
    assert site.get("/articles/a")["title"] == title


def test_a_file_and_the_api_are_read_alike(site, tmp_path):
    title, body = "Fish &amp; chips", "<p class=lead>Cod is <b>dear</b>.</p>"
    (tmp_path / "a.csv").write_text(f"id,title,body,tags\nfile,{title},{body},R&amp;B\n")
    site.run("import", "articles", tmp_path / "a.csv")
    site.publish("api", title=title, body=body, tags=["R&amp;B"])
    for id in ("file", "api"):
        article = site.get(f"/articles/{id}")
        assert [article[name] for name in ("title", "body", "body_html", "tags")] == [
            *("Fish & chips", "Cod is dear.", "<p>Cod is <b>dear</b>.</p>", ["R&B"])
        ]


@pytest.mark.parametrize(
    ("change", "body", "has_markup"),
    [
        ({}, "Cod is dear.\n\nSee why.", True),
        ({"body": "Cod is cheap."}, "Cod is cheap.", False),
        ({"body_html": "<p>Cod is cheap.</p>"}, "Cod is cheap.", True),
    ],
)
def test_an_article_sent_back_with_one_text_changed_has_no_stale_other(
    site, change, body, has_markup
):
    site.publish("a", body_html=MARKUP)
    site.http.put("/articles/a", json=site.get("/articles/a") | change).raise_for_status()
    article = site.get("/articles/a")
    assert (article["body"], bool(article["body_html"])) == (body, has_markup)


@pytest.mark.parametrize("first", [{"body_html": MARKUP}, {"body": "Cod is dear."}])
def test_an_editors_body_holds_back_the_sources_markup_until_let_go(site, first):
    site.publish("a", **first)
    publishing.publish([{"id": "a", "body": "Cut on legal advice."}], mode=Mode.EDIT)
    site.publish("a", body_html="<p>Cod is <b>stolen</b>.</p>")
    article = site.get("/articles/a")
    assert (article["body_html"], article["held"]) == (None, ["body"])

    publishing.publish([{"id": "a", "body": None}], mode=Mode.LET_GO)
    assert articles.get("a")["body_html"] == "<p>Cod is <b>stolen</b>.</p>"
    assert "held" not in articles.get("a")


@pytest.mark.parametrize("access", ["free", "paywall"])
def test_the_app_shows_links_and_emphasis_unless_they_are_paid_for(site, client, access):
    site.publish("a", body_html=MARKUP, access=access)
    site.settle()
    page = client.get(f"/articles/{articles.get('a')['number']}").text
    assert ("<em>dear</em>" in page, "Cod" in page) == (access == "free",) * 2


def test_a_body_that_quotes_an_entity_is_the_same_when_sent_back(site):
    site.publish("a", body_html="<p>Write <code>&amp;amp;</code> for it.</p>")
    before = site.get("/articles/a")
    assert site.http.put("/articles/a", json=before).json() == before


def test_a_source_may_send_markup_for_an_article_whose_only_text_was_an_editors(site):
    publishing.publish([{"id": "a", "title": "Cod", "body": "Typed."}], mode=Mode.EDIT)
    site.publish("a", body_html=MARKUP)
    assert site.get("/articles/a")["body"] == "Typed."


def test_the_app_shows_a_text_as_it_was_laid_out_but_for_its_headline(site, client):
    kept = '<ol start="4"><li>Cod</li></ol><table><tr><th colspan="2">Price</th><td>9</td></tr>'
    markup = f'<header><h1>Fish</h1></header><p><a href="../why">Why</a></p>{kept}</table>'
    site.publish("a", title="Fish", body_html=markup, url="https://bugle.example/2026/fish")
    site.settle()
    article = articles.get("a")
    text = client.get(f"/articles/{article['number']}").text.partition('class="body"')[2]
    shown = text.partition("</table>")[0]
    assert article["body"] == "Fish\n\nWhy\n\nCod\n\nPrice 9"
    assert "Fish" not in shown
    assert all(each in shown for each in (kept, 'href="https://bugle.example/why"'))
