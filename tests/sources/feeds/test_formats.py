import json
from pathlib import Path

import pytest

from newsrec.fetcher.errors import FeedError
from newsrec.files.times import parse_time
from newsrec.sources.feeds.formats import opml, parse
from newsrec.sources.feeds.rows import Row, row_of
from newsrec.text.plain_text import one_line
from newsrec.text.safe_html import sanitised
from tests.support.web_server import Server, item, news_sitemap, rss

FERRY = {
    "title": "Ferry returns",
    "url": "https://bugle.example/ferry",
    "image_url": "https://bugle.example/ferry.jpg",
    "publisher": "The Bugle",
    "published_at": parse_time("2024-03-01T11:00:00Z"),
}
TEXT = {
    "summary": "It sails at six.",
    "body": "It sails.\n\nFares & times hold.",
    "body_html": "<p>It <b>sails</b>.</p><p>Fares &amp; times hold.</p>",
    "author": "Ana Reis",
    "category": "City",
    "tags": ["City", "Transport"],
}
HTML = "<p>It <b>sails</b>.</p><script>track()</script><p>Fares &amp;\n\ntimes hold.</p>"


def rows(document: str | bytes, zone: str = "UTC", encoding: str | None = None) -> list[Row]:
    feed = parse(document.encode() if isinstance(document, str) else document, encoding=encoding)
    found = [row_of(entry, feed, zone) for entry in feed.entries]
    for row in found:
        if "body_html" in row:
            row["body_html"] = one_line(sanitised(row["body_html"]))
    return found


def test_reads_rss_2() -> None:
    entry = item(
        "<category>City</category><category>Transport</category>"
        f"<content:encoded><![CDATA[{HTML}]]></content:encoded>"
        '<media:content url="/film.mp4" type="video/mp4" width="900"/>'
        '<media:content url="/small.jpg" width="90"/><media:content url="/ferry.jpg" width="460"/>',
        title="Ferry returns",
        link="/ferry?utm_source=rss",
        description="It sails at six.",
        author="ana@bugle.example (Ana Reis)",
        pubDate="Fri, 01 Mar 2024 06:00:00 EST",
    )
    assert rows(rss(entry)) == [FERRY | TEXT]


def test_reads_atom() -> None:
    atom = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://bugle.example/">
      <title>The Bugle</title><entry><id>tag:bugle.example,2024:1</id><title>Ferry returns</title>
      <link rel="replies" href="talk"/><link href="ferry"/>
      <link rel="enclosure" type="image/jpeg" href="ferry.jpg"/>
      <published>2024-03-01T12:00:00+01:00</published><author><name>Ana Reis</name></author>
      <category term="c1" label="City"/><category term="Transport"/>
      <summary>It sails at six.</summary><content type="xhtml">
      <div xmlns="http://www.w3.org/1999/xhtml">{HTML}</div></content></entry></feed>"""
    assert rows(atom) == [FERRY | TEXT]


def test_reads_rss_1() -> None:
    rdf = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
      xmlns="http://purl.org/rss/1.0/"><channel><title>The Bugle</title></channel>
      <item><title>Ferry returns</title><link>https://bugle.example/ferry</link></item></rdf:RDF>"""
    assert rows(rdf) == [{name: FERRY[name] for name in ("title", "url", "publisher")}]


def test_reads_json_feed() -> None:
    entry = {
        "id": 1,
        "url": "/ferry",
        "title": "Ferry returns",
        "summary": "It sails at six.",
        "content_html": f'<img src="/dot.gif" width="1"><img src="ferry.jpg">{HTML}',
        "date_published": "2024-03-01T11:00:00Z",
        "authors": [{"name": "Ana Reis"}],
        "tags": ["City", None, "Transport"],
    }
    feed = {"title": "The Bugle", "home_page_url": "https://bugle.example", "items": [entry]}
    assert rows(json.dumps(feed)) == [FERRY | TEXT]


def test_reads_the_news_of_a_sitemap() -> None:
    sitemap = news_sitemap("Ferry returns", "https://bugle.example/ferry")
    assert rows(sitemap) == [FERRY | {"language": "en", "keywords": ["ferry", "harbour"]}]


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("AT&T&nbsp;at a caf&eacute;", "AT&T at a café"),
        ("Q&amp;amp;A: it&amp;#8217;s on", "Q&A: it’s on"),
        ("<![CDATA[<em>Big</em>\n news<script>x()</script>]]>", "Big news"),
        ("<![CDATA[Film <Low Tide> opens &#8211; review]]>", "Film <Low Tide> opens – review"),
        ("Film <Low Tide> opens", "Film <Low Tide> opens"),
        ("When a &lt;b, use &lt;dialog&gt;", "When a <b, use <dialog>"),
        ("Form\x01ed&#1; &#146;24", "Formed ’24"),
    ],
)
def test_a_title_becomes_plain_text(written: str, title: str) -> None:
    assert rows(rss(item(title=written)))[0]["title"] == title


def test_a_missing_title_is_made_from_the_text_or_the_link() -> None:
    feed = rss(item(description="Gales tonight.\n\nStay in."), item(link="/gales"))
    assert [row["title"] for row in rows(feed)] == ["Gales tonight.", "bugle.example/gales"]


def test_long_fields_are_cut_and_bad_ones_left_out() -> None:
    text = "word " * 3000
    [row] = rows(rss(item(title=text, description=text, link="javascript:x()", pubDate="soon")))
    assert row["title"] == row["summary"] == "word " * 198 + "word…"
    assert row["body"] == text.strip()
    assert row.keys() == {"title", "summary", "body", "publisher"}


def test_a_publishers_own_elements_do_no_harm() -> None:
    [row] = rows(rss(item(title="a", authors="Ana", links="none")))
    assert row == {"title": "a", "publisher": "The Bugle"}


def test_a_guid_is_a_link_only_if_it_looks_like_one() -> None:
    feed = rss(item(title="a", guid="17"), item(title="b", guid="https://bugle.example/b"))
    assert [row.get("url") for row in rows(feed)] == [None, "https://bugle.example/b"]


def test_a_time_without_a_zone_takes_the_one_given() -> None:
    [row] = rows(rss(item(title="a", pubDate="2024-03-01 12:00")), zone="Europe/Paris")
    assert row["published_at"] == FERRY["published_at"]


@pytest.mark.parametrize(
    ("declared", "actual", "title"),
    [
        ("iso-8859-1", "utf-8", "“Café” 新闻"),
        ("utf-8", "cp1252", "“Café” €5"),
        ("iso-8859-1", "cp1252", "“Café” €5"),
        ("utf-16", "cp1252", "Cafés"),
        ("utf-8", "utf-16", "“Café” 新闻"),
        ("no-such-thing", "utf-8-sig", "Café"),
        ("gb2312", "gbk", "朱镕基"),
        ("iso-2022-jp", "iso-2022-jp", "ニュース"),
        ("windows-1251", "cp1251", "Новости"),
        ("euc-kr", "cp949", "똠방각하"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("big5", "cp950", "恒生‧€"),
        ("big5", "big5hkscs", "深水埗"),
        ("windows-874", "cp874", "“ข่าว”"),
        ("TIS-620", "cp874", "“ข่าว”"),
        ("x-sjis", "cp932", "①髙橋"),
        ("euc-jp", "euc_jis_2004", "①ニュース"),
        ("iso-8859-9", "cp1254", "“Dışişleri”"),
        ("iso-8859-8-i", "iso8859-8", "חדשות"),
        ("latin_1", "cp1252", "“Café”"),
        ("cp850", "cp850", "Café"),
        ("hex", "cp1252", "Café"),
    ],
)
def test_reads_the_encoding_that_a_feed_is_really_in(
    declared: str, actual: str, title: str
) -> None:
    feed = f'\n<?xml version="1.0" encoding="{declared}"?>{rss(item(title=title))}'
    assert rows(feed.encode(actual))[0]["title"] == title


def test_a_character_that_is_cut_in_half_garbles_no_other() -> None:
    feed = rss(item(title="항구 소식"), item(title="뉴스|")).encode("cp949").replace(b"|", b"\xb4")
    assert [row["title"] for row in rows(feed, encoding="euc-kr")] == ["항구 소식", "뉴스\ufffd"]


def test_an_encoding_can_be_given() -> None:
    feed = rss(item(title="Новости")).encode("koi8-r")
    assert rows(feed, encoding="koi8-r")[0]["title"] == "Новости"


def test_entities_read_no_file_and_fetch_nothing(web: Server, tmp_path: Path) -> None:
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f"""<!DOCTYPE rss SYSTEM "{web.url}/dtd" [<!ENTITY a SYSTEM "{secret.as_uri()}">
      <!ENTITY b SYSTEM "{web.url}/b"><!ENTITY c "&a;&a;">]>"""
    for feed in (rss(item(title="&a; &b; &c;")), news_sitemap("&a; &b; &c;", "/a")):
        assert rows(doctype + feed)[0]["title"] == "&a; &b; &c;"
    assert web.visits == []


def test_a_file_that_names_a_feed_is_not_that_feed(web: Server, tmp_path: Path) -> None:
    (other := tmp_path / "other.xml").write_text(rss(item(title="a")))
    for name in (str(other), web.serve("/", other.read_text())):
        with pytest.raises(FeedError, match="is not RSS"):
            rows(name)
    assert web.visits == []


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ("", "is empty"),
        ("<html><body>Sign in</body></html>", "is not RSS"),
        (rss(item(title="Ferry returns"))[:-35], "is cut short"),
        ('{"items": [', "not valid JSON"),
        ('{"error": "no"}', "not a JSON Feed"),
        ("<opml/>", "newsrec feed add"),
    ],
)
def test_says_why_a_document_is_no_feed(document: str, cause: str) -> None:
    with pytest.raises(FeedError, match=cause):
        rows(document)


def test_reads_opml_out_of_its_folders() -> None:
    listed = b"""<opml><body><outline text="Local">
      <outline text="Q&A" xmlUrl="https://a.example/?x=1&copy=2"/></outline>
      <outline title="B" xmlurl=" https://b.example/ "/></body></opml>"""
    assert opml.read(listed) == {"https://a.example/?x=1&copy=2": "Q&A", "https://b.example/": "B"}
