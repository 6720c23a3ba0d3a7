"""The row that a Ghost post makes."""

import json

import pytest

from newsrec.sources.cms.ghost import row_of
from tests.sources.cms.samples import GHOST_ID, SITE, ghost_post

WALLED = "<p>Free</p><!--members-only--><p>Secret</p>"
PREVIEW = f"{SITE}/p/3a033ce7-0000-4b3b-a9ef-76887efacc7f/"


def test_a_post_gives_its_fields():
    post = ghost_post(
        title="Film <Blue> &amp; more",
        tags=[{"name": "#import"}, {"name": "Town"}, {"name": "x", "visibility": "internal"}],
        authors=[{"name": "Ann Lee"}, {"name": "Bo Wu"}],
        feature_image="/content/images/pool.jpg",
        feature_image_alt="A pool",
        updated_at="2024-05-01T10:00:01.234Z",
    )
    assert row_of(post) == {
        "id": GHOST_ID,
        "guid": GHOST_ID,
        "status": "published",
        "url": f"{SITE}/pool/",
        "title": "Film <Blue> &amp; more",
        "access": "free",
        "body_html": "<p>It opens.</p>",
        "summary": "It opens.",
        "category": "Town",
        "tags": ["Town"],
        "author": "Ann Lee, Bo Wu",
        "image_url": f"{SITE}/content/images/pool.jpg",
        "image_alt": "A pool",
        "published_at": 1714557600000,
        "updated_at": 1714557601000,
    }


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"visibility": "paid"}, ("paywall", None, "<p>It opens.</p>")),
        ({"visibility": "tiers", "html": WALLED}, ("paywall", "Free", WALLED)),
        ({"visibility": None, "html": WALLED}, ("paywall", "Free", WALLED)),
        ({"html": WALLED}, ("free", "Free Secret", WALLED)),
        ({"visibility": "paid", "access": False}, ("paywall", "It opens.", None)),
        ({"visibility": None}, (None, "It opens.", "<p>It opens.</p>")),
    ],
)
def test_the_summary_has_only_what_anyone_may_read(fields, expected):
    row = row_of(ghost_post(**fields))
    assert (row.get("access"), row["summary"], row.get("body_html")) == expected


def test_a_public_posts_cards_for_members_are_left_out():
    card = '<!--kg-gated-block:begin nonMember:{} memberSegment:"" -->{}<!--kg-gated-block:end-->'
    row = row_of(ghost_post(html=card.format("false", "Secret") + card.format("true", "Free")))
    assert row["summary"] == "Free" and "Secret" not in row["body_html"]


@pytest.mark.parametrize(
    "post",
    [
        ghost_post(status="draft"),
        ghost_post(status="sent"),
        ghost_post(status="scheduled", email_only=True),
        ghost_post(type="page"),
        ghost_post(page=1),
        ghost_post("status", published_at=None),
        ghost_post("status", url=PREVIEW),
    ],
)
def test_what_is_not_published_gives_none_of_its_words(post):
    row = row_of(post)
    assert row["status"] == "unpublished" and not row.keys() & {"title", "body_html", "summary"}


def test_no_address_is_a_placeholder_a_preview_or_a_guess():
    html = '<a href="__GHOST_URL__/map/">Map</a>'
    post = ghost_post("url", html=html, feature_image="__GHOST_URL__/a.jpg")
    assert not row_of(post).keys() & {"url", "image_url"}
    assert row_of(post)["body_html"] == "<a >Map</a>"
    row = row_of(post, site=f"{SITE}/blog/")
    assert (row["url"], row["image_url"]) == (f"{SITE}/blog/pool/", f"{SITE}/blog/a.jpg")
    assert row["body_html"] == f'<a href="{SITE}/blog/map/">Map</a>'
    for url in (PREVIEW, f"{SITE}/404/"):
        assert "url" not in row_of(ghost_post(status="scheduled", url=url))


def test_a_post_without_html_has_it_made_of_what_it_has():
    text = {"type": "extended-text", "text": "A & B", "format": 2}
    nodes = [
        {"type": "paragraph", "children": [{"type": "link", "url": SITE, "children": [text]}]},
        {"type": "email", "html": "Only in the mail"},
        {"type": "markdown", "markdown": "C"},
    ]
    mobiledoc = {
        "markups": [["a", ["href", SITE]], ["em"]],
        "cards": [["card-markdown", {"markdown": "C"}]],
        "sections": [[1, "p", [[0, [0, 1], 2, "A & B"]]], [10, 0]],
    }
    made = f'<p><a href="{SITE}"><em>A &amp; B</em></a></p><p>C</p>\n'
    for form, document in (("lexical", {"root": {"children": nodes}}), ("mobiledoc", mobiledoc)):
        assert row_of(ghost_post(html=None, **{form: json.dumps(document)}))["body_html"] == made
    post = ghost_post(html=None, lexical="{", plaintext="A < B\n\nC")
    assert row_of(post)["body_html"] == "<p>A &lt; B</p><p>C</p>"


def test_values_of_any_shape_are_passed_over():
    names = [*ghost_post().keys() - {"id"}, "tags", "authors", "lexical", "mobiledoc"]
    for odd in (None, 1.5, True, [None], {"sections": [[10], [1, 2, [[0, [9]]]]], "root": 1}):
        assert row_of(dict.fromkeys(names, odd) | {"id": GHOST_ID})["id"] == GHOST_ID
