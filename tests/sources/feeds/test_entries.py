"""Each field of an entry comes from its own element, in tidy feeds and in broken ones."""

import pytest

from newsrec.fetcher.errors import FeedError
from newsrec.files.times import parse_time
from newsrec.sources.feeds.formats import parse
from newsrec.sources.feeds.rows import row_of
from tests.support.web_server import item, rss

HOME = "https://bugle.example"
PHOTO = '<media:content url="/quay.jpg" medium="image">{}</media:content>'
CAPTION = "<media:description>The quay at dawn.</media:description>"
QUAY = '<img src="/quay.jpg">'


def entries(feed):
    return parse(feed.encode()).entries


def row(more="", **elements):
    feed = parse(rss(item(more, **elements)).encode())
    return row_of(feed.entries[0], feed, "UTC")


@pytest.mark.parametrize(
    "other",
    [
        "<image>/a.jpg</image><author><name>Ana</name><title>Editor</title></author>",
        "<media:title>Quay</media:title>",
        '<job:title xmlns:job="https://jobs.example/">Editor</job:title>',
        "<source><title>Wire</title><link>/wire</link><id>wire</id></source>",
        "<related><item><title>Older</title><link>/older</link><guid>0</guid></item></related>",
    ],
)
def test_other_elements_titles_and_links_are_not_the_entrys(other):
    own = "<title>Ferry</title><link>/ferry</link><guid>1</guid>"
    found = entries(rss(item(own + other), item(other + own)))
    assert [(e.title, e.link, e.guid) for e in found] == [("Ferry", f"{HOME}/ferry", "1")] * 2


@pytest.mark.parametrize("media", [PHOTO.format(CAPTION), PHOTO.format("") + CAPTION])
def test_a_caption_is_neither_summary_nor_body(media):
    found = entries(rss(item(media, description="It sails."), item(media, title="a")))
    assert [(entry.summary, entry.body) for entry in found] == [("It sails.", ""), ("", "")]


@pytest.mark.parametrize(
    ("markup", "summary"),
    [
        (f'<div class="wp-caption">{QUAY}<p class="wp-caption-text">A quay</p></div>Up', "Up"),
        ('<span class="small image__caption">A <i>quay</i></span><p>Up</p>', "Up"),
        ('<div class="has-caption">Up</div>', "Up"),
        ("Film <Blue Harbour> opens", "Film <Blue Harbour> opens"),
        ("<strong>Cut short", "Cut short"),
    ],
)
def test_a_description_loses_its_captions_and_tags_and_no_other_words(markup, summary):
    assert row(title="a", description=f"<![CDATA[{markup}]]>")["summary"] == summary


def test_a_caption_in_the_html_is_not_its_opening():
    figure = f"<figure>{QUAY}<figcaption>The quay at dawn.</figcaption></figure>"
    found = row(f"<content:encoded>{figure}<p>It sails.</p></content:encoded>", description=figure)
    assert found["summary"] == found["body"] == "It sails."


@pytest.mark.parametrize(("day", "is_change"), [("02", True), ("01", False)])
def test_an_entry_is_updated_only_after_it_was_published(day, is_change):
    found = row(title="a", pubDate="2024-03-01", updated=f"2024-03-{day}")
    assert found.get("updated_at") == (parse_time("2024-03-02") if is_change else None)


def test_a_video_with_no_other_text_is_summed_up_by_its_description():
    video = f'<media:group><media:content url="/a.mp4" type="video/mp4"/>{CAPTION}</media:group>'
    assert row(video, title="a")["summary"] == "The quay at dawn."


def test_a_medias_keywords_are_keywords_and_no_category():
    found = row(PHOTO.format("<media:keywords>quay, dawn</media:keywords><category>x</category>"),
                title="a", category="City")  # fmt: skip
    assert (found["tags"], found["keywords"]) == (["City"], ["quay", "dawn"])


@pytest.mark.parametrize(
    "creator",
    [
        '<n:creator xmlns:n="http://purl.org/dc/elements/1.1/">Ana Reis</n:creator>',
        '<creator xmlns="https://purl.org/dc/elements/1.1">Ana Reis</creator>',
        "<dc:creator>Ana Reis</dc:creator>",
        "<author>Ana Reis &lt;ana@bugle.example&gt;</author>",
        "<author>Ana Reis (ana@bugle.example)</author><author>desk@bugle.example</author>",
    ],
)
def test_an_author_is_found_under_any_prefix_and_without_an_address(creator):
    assert row(creator, title="a")["author"] == "Ana Reis"


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="data:image/gif;base64,R0lG" data-src="/quay.jpg">',
        '<img src="/theme/wait.png" data-lazy-src="/quay.jpg">',
        '<img src="/wait.png" data-original-src="/quay.jpg">',
        f'<img src="/wait.png"><noscript>{QUAY}</noscript>',
        '<img src="/wait.png" data-srcset="/s.jpg 300w,/quay.jpg 900w">',
        '<img srcset="/w_1,h_1/s.jpg, /quay.jpg 2x">',
        '<picture><source srcset="/quay.jpg"><img src="/placeholder.png"></picture>',
        f'<img src="data:image/svg+xml,%3Csvg%3E"><noscript>{QUAY}</noscript>',
        f'<img src="https://secure.gravatar.com/avatar/0a1b?s=96">{QUAY}',
        f'<img src="/img/avatar-96.jpg"><img src="/img/facebook.png">{QUAY}',
        f'<img class="avatar avatar-96" src="/ana.jpg">{QUAY}',
        f'<div class="author-box"><img src="/ana.jpg"></div>{QUAY}',
        f'<a href="https://social.example/sharer.php?u=a"><img src="/f.png"></a>{QUAY}',
        f'<img src="/wp-content/plugins/share/f.png"><img src="/t.png" width=32 height=32>{QUAY}',
    ],
)
def test_the_picture_is_no_placeholder_avatar_or_button(markup):
    assert row(title="a", description=f"<![CDATA[{markup}]]>")["image_url"] == f"{HOME}/quay.jpg"


@pytest.mark.parametrize("name", ["avatar-premiere", "share-prices", "2024/03/facebook", "pixel-9"])
def test_a_picture_may_be_of_avatars_or_shares(name):
    markup = f'<div class="tag-avatar"><img src="/{name}.jpg" width="100%"/></div>'
    assert row(title="a", description=markup)["image_url"] == f"{HOME}/{name}.jpg"


def test_an_avatar_among_the_media_is_passed_over():
    avatar = '<media:content url="https://faces.example/avatar/0a1b?s=96" medium="image"/>'
    assert row(avatar + PHOTO.format(""), title="a")["image_url"] == f"{HOME}/quay.jpg"
    assert "image_url" not in row(avatar, title="a")


def test_links_in_the_text_lead_from_its_base_or_else_from_the_article():
    content = "<content:encoded {}><![CDATA[<a href='fares?a&amp;b'>Fares</a>]]></content:encoded>"
    items = (item(content.format(base), link="/city/a") for base in ("", 'xml:base="/help/"'))
    assert [entry.body_html for entry in entries(rss(*items))] == [
        f'<a href="{HOME}/{folder}/fares?a&amp;b">Fares</a>' for folder in ("city", "help")
    ]


def test_a_feeds_language_settles_the_zone_of_its_dates():
    dated = item(title="a", pubDate="Fri, 01 Mar 2024 19:00:00 CST")
    feed = parse(rss("<language>zh-cn</language>", dated).encode())
    assert row_of(feed.entries[0], feed, "UTC")["published_at"] == parse_time("2024-03-01T11:00Z")


@pytest.mark.parametrize(
    ("fault", "summary"),
    [
        ("<description>One<br>two</description>", "One\n\ntwo"),
        ("<description>One</div> two</description>", "One two"),
        ("<description><b><i>One</b></i> <a href=/a>two</a></description>", "One two"),
        ("<description>1 < 2 ]]> 0</description>", "1 < 2 ]]> 0"),
        ("<description><![CDATA[Q&A cut sho</description>", "Q&A cut sho"),
        ('<description lang="en"" hidden>One</description>', "One"),
        ("<no:prefix/>" * 200 + "<description>One<br>two</description>", "One\n\ntwo"),
        ("<Description>One</description><?xml version='1.0'?>", "One"),
        ('<enclosure url="/a.mp3" url="/a.mp3" length=1>', ""),
    ],
    ids=lambda text: text[:40],
)
def test_broken_markup_harms_no_other_field_or_entry(fault, summary):
    rest = "<title><![CDATA[Ferry]]></title><link>/ferry?a=1&amp;b=2</link>"
    found = entries(rss(item(fault + rest), item(rest)))
    assert [(e.title, e.link) for e in found] == [("Ferry", f"{HOME}/ferry?a=1&b=2")] * 2
    assert found[0].summary == summary


def test_an_entry_that_is_never_closed_ends_at_the_next():
    feed = rss(item(title="a"), item(title="b")).replace("</item>", "")
    assert [entry.title for entry in entries(feed)] == ["a", "b"]


def test_text_that_its_publisher_garbled_is_repaired():
    assert row(title="Café".encode().decode("latin-1"))["title"] == "Café"


@pytest.mark.parametrize("depth", [1500, 5000])
def test_endless_nesting_is_refused(depth):
    with pytest.raises(FeedError):
        row(description="<b>" * depth + "</b>" * depth)
