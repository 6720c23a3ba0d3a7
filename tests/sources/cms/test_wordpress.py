"""The row that a WordPress post makes."""

import pytest

from newsrec.sources.cms.posts import BadPost
from newsrec.sources.cms.wordpress import row_of
from newsrec.sources.cms.wordpress_markup import html_of
from tests.sources.cms.samples import SITE, rest_post

TEN_UTC = 1714557600000


def edited(raw, **fields):
    return rest_post(**fields) | {"content": {"raw": raw}, "excerpt": {"raw": ""}}


def with_categories(*names, **fields):
    terms = [
        {"id": id, "taxonomy": "category", "name": name, "slug": name.lower()}
        for id, name in enumerate(names, 1)
    ]
    return rest_post(_embedded={"wp:term": [terms]}, **fields)


def test_a_post_gives_its_fields():
    embedded = {
        "author": [{"name": "Ann O&#039;Lee"}],
        "wp:featuredmedia": [{"source_url": "/pool.jpg", "alt_text": "A pool"}],
        "wp:term": [[], [{"taxonomy": "post_tag", "name": "Fish &amp; chips"}]],
    }
    post = rest_post(
        title="<em>Pool</em> &#8211; open",
        content="<p>See <a href='/map?a&amp;b'>it</a></p>",
        _embedded=embedded,
        yoast_head_json={"og_locale": "de_DE", "og_site_name": "The Bugle"},
    )
    assert row_of(post) == {
        "id": "7",
        "guid": f"{SITE}/?post_type=post&p=7",
        "status": "published",
        "url": f"{SITE}/post-7/",
        "title": "Pool – open",
        "body_html": f'<p>See <a href="{SITE}/map?a&amp;b">it</a></p>',
        "summary": "See it",
        "tags": ["Fish & chips"],
        "author": "Ann O'Lee",
        "image_url": f"{SITE}/pool.jpg",
        "image_alt": "A pool",
        "language": "de-DE",
        "publisher": "The Bugle",
        "published_at": TEN_UTC,
        "updated_at": TEN_UTC + 86_400_000,
    }


def test_a_time_without_its_utc_form_is_in_the_sites_zone():
    post = rest_post(date_gmt="0000-00-00T00:00:00")
    assert row_of(post, "Europe/Paris")["published_at"] == TEN_UTC


def test_only_what_a_post_is_known_to_lack_is_cleared():
    refused = {"author": [{"code": "rest_user_invalid_id"}], "wp:featuredmedia": [{"code": "no"}]}
    unknown = row_of(rest_post(tags=[4], categories=[2], featured_media=9, _embedded=refused))
    assert not unknown.keys() & {"tags", "category", "image_url", "author", "access"}
    lacking = row_of(rest_post(tags=[], categories=[], featured_media=0))
    assert [lacking[name] for name in ("tags", "category", "image_url")] == [None] * 3
    assert row_of({"id": 7, "title": {"rendered": "Pool"}}) == {"id": "7", "title": "Pool"}


@pytest.mark.parametrize(
    ("post", "section"),
    [
        (with_categories("Uncategorized", "Town"), "Town"),
        (with_categories("Allgemein"), None),
        (with_categories("Arts", "Town"), "Arts"),
        (with_categories("Arts", "Town", meta={"_yoast_wpseo_primary_category": "2"}), "Town"),
        (with_categories("Arts", "Town", link=f"{SITE}/town/pool/"), "Town"),
    ],
)
def test_the_section_is_the_best_of_its_categories(post, section):
    assert row_of(post)["category"] == section


@pytest.mark.parametrize(
    "ending",
    [
        " [&hellip;]",
        f'&hellip; <a href="{SITE}/post-7/">Weiterlesen <span>Pool</span></a>',
        ' <a class="more-link" href="/x">More</a>',
        "&hellip; Continue reading Pool reopens",
    ],
)
def test_an_excerpt_loses_its_themes_ending(ending):
    assert row_of(rest_post(excerpt=f"<p>It opens on{ending}</p>\n"))["summary"] == "It opens on"


@pytest.mark.parametrize(
    ("raw", "markup"),
    [
        ("One\r\nline\r\n\r\nTwo", "<p>One<br>\nline</p>\n<p>Two</p>"),
        ("<h2>A</h2>\nB\n<ul>\n<li>C</li>\n</ul>", "<h2>A</h2><p>B</p>\n<ul><li>C</li></ul>"),
        ('<!-- wp:paragraph {"a":1} -->\n<p>A</p>\n<!-- /wp:paragraph -->', "<p>A</p>"),
        ('[row][text size="2"]A[/text][/row][gallery][my_ad]', "<p>A</p>"),
        ("A\nhttps://video.example/1\n[embed]https://video.example/2[/embed]", "<p>A</p>"),
        ("[sic] [the mayor] [1] [Video] x[i_j]", "<p>[sic] [the mayor] [1] [Video] x[i_j]</p>"),
        ("[[gallery]]<pre>[a b=1]\n\nc</pre>", "<p>[gallery]</p>\n<pre>[a b=1]\n\nc</pre>"),
        (
            '[caption id="a"]<img src="x"> Quay[/caption]',
            '<figure><img src="x"><figcaption>Quay</figcaption></figure>',
        ),
    ],
)
def test_stored_text_becomes_html(raw, markup):
    assert html_of(raw) == markup


@pytest.mark.parametrize(
    "fields",
    [
        *({"status": each} for each in ("draft", "pending", "private", "trash", "in-review")),
        *({"type": each} for each in ("page", "attachment", "revision")),
        {"password": "0"},
        {"content": {"rendered": "", "protected": True}},
    ],
)
def test_what_is_not_published_gives_none_of_its_words(fields):
    row = row_of(rest_post() | fields)
    assert row.keys() == {"id", "guid", "url", "updated_at", "status"}
    assert row["status"] == "unpublished"


@pytest.mark.parametrize(
    ("post", "summary"),
    [
        (edited("Secret", meta={"_jetpack_newsletter_access": "paid_subscribers"}), None),
        (edited("Secret", meta={"rcp_subscription_level": 'a:1:{i:0;s:1:"2";}'}), None),
        (edited("Free<!--more-->Secret", meta={"_wpmem_block": "1"}), "Free"),
        (edited("<p>Free</p><!-- wp:jetpack/paywall /--><p>Secret</p>"), "Free"),
        (edited('Free [membership level="1"]Secret[/membership]'), "Free"),
        (edited("Secret", access="paywall", meta={"_wpmem_block": "0"}), None),
    ],
)
def test_a_members_post_has_a_paywall_and_no_summary_of_their_text(post, summary):
    row = row_of(post)
    assert (row["access"], row["summary"]) == ("paywall", summary)
    assert "Secret" in row["body_html"]


def test_a_teaser_and_the_walls_notice_are_not_the_text():
    walled = '<p>Free</p><div class="pmpro_content_message">Join us</div>'
    row = row_of(rest_post(content=walled, excerpt="<p>Free Join us</p>"))
    assert (row["access"], row["summary"], row.get("body_html")) == ("paywall", "Free", None)
    row = row_of(rest_post(content="<p>Join us</p>", class_list={"3": "rcp-is-restricted"}))
    assert row["access"] == "paywall" and not row.keys() & {"body_html", "summary"}


def test_a_post_is_free_only_if_it_says_so():
    def access(value):
        return row_of(rest_post(meta={"_jetpack_newsletter_access": value})).get("access")

    assert (access("everybody"), access("")) == ("free", None)


def test_values_of_any_shape_are_passed_over():
    names = [*rest_post().keys() - {"id"}, "_embedded", "tags", "authors", "class_list", "lang"]
    for odd in (None, 1.5, True, [None], {"rendered": [], "raw": {}, "wp:term": [[1]]}):
        assert row_of(dict.fromkeys(names, odd) | {"id": 7})["id"] == "7"
    with pytest.raises(BadPost, match="has no id"):
        row_of(rest_post(id=None))
