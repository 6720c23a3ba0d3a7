"""WordPress's and Ghost's files: telling them from others, reading them, and importing them."""

import gzip
import json

import pytest

from newsrec.base.errors import UserError
from newsrec.files.formats.source import SourceFile
from newsrec.imports.from_cms import load_posts
from newsrec.sources.cms.files import reading, text
from newsrec.storage import articles
from tests.sources.cms.samples import (
    GHOST_ID,
    SITE,
    export,
    ghost_export,
    ghost_post,
    item,
    meta,
    rest_post,
    term,
)

WARNING = "<br />\n<b>Warning</b>:  No key & more in <b>/a.php</b> on line <b>3</b><br />\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="posts"):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def rows(saved):
    def read(content, name="posts", site=""):
        with reading.opened(SourceFile(saved(content, name))) as file:
            found = file and file.rows("UTC", site)
            return found and [each[1] if isinstance(each, tuple) else each for each in found]

    return read


@pytest.fixture
def load(site, saved):
    def run(content, values=None, **options):
        run.remarks = []
        arguments = ("UTC", None, values or {}, bool, run.remarks.append)
        outcome = load_posts(saved(content), *arguments, **options)
        return outcome.added, outcome.updated

    return run


def test_an_export_joins_a_post_to_its_author_its_section_and_a_later_picture(rows):
    named = (term("category", "Arts"), term("category", "Town"), term("post_tag", "Water"))
    fields = (meta("_thumbnail_id", 9), meta("_yoast_wpseo_primary_category", 5))
    picture = item(9, post_type="attachment", attachment_url=f"{SITE}/pool.jpg")
    [row] = rows(export(item(7, *named, *fields, content="</item> is text"), picture))
    assert row | {"summary": None} == {
        "id": "7",
        "guid": f"{SITE}/?post_type=post&p=7",
        "status": "published",
        "url": f"{SITE}/post-7/",
        "title": "Pool reopens",
        "body_html": "<p></item> is text</p>",
        "summary": None,
        "category": "Town",
        "tags": ["Water"],
        "author": "Ann Lee",
        "image_url": f"{SITE}/pool.jpg",
        "language": "en-GB",
        "publisher": "The Bugle",
        "published_at": 1714557600000,
        "updated_at": 1714644000000,
    }


def test_co_authors_are_named_as_readers_see_them(rows):
    authors = (term("author", "ann", "cap-ann"), term("author", "bo", "cap-bo"))
    guest = item(8, title="Bo Wu", post_type="guest-author", post_name="cap-bo")
    assert [row["author"] for row in rows(export(item(7, *authors), guest))] == ["Ann Lee, Bo Wu"]


def test_what_php_and_old_databases_leave_in_an_export_spoils_nothing(rows):
    first = item(1, title="CafX\x08").replace("<link>", f"<link>{WARNING}")
    second = item(2).replace("post-2/", "?a=1&b=2&#11;")
    broken = item(3, post_password="x").replace("<link>", "<link><b>")
    content = (WARNING + export(first, WARNING, second, broken, item(4))).encode()
    one, two, three, four = rows(content.replace(b"CafX", b"Caf\xe9"))
    assert (one["title"], one["url"]) == ("Café", f"{SITE}/post-1/")
    assert (two["url"], four["id"]) == (f"{SITE}/?a=1&b=2", "4")
    assert (three.line, three.cause) == (14, "this post is not well-formed XML")


def test_a_file_reads_the_same_in_any_pieces_gzipped_or_in_utf_16(rows, monkeypatch):
    posts = [{"id": id, "title": "é", "content": "é" * 300 * id} for id in range(1, 9)]
    for content in (
        export(*(item(**p) for p in posts)),
        json.dumps([rest_post(**p) for p in posts]),
    ):
        whole = rows(content)
        assert len(whole) == 8
        assert rows(gzip.compress(content.encode()), "posts.gz") == whole
        assert rows(content.encode("utf-16")) == whole
        with monkeypatch.context() as patch:
            patch.setattr(text, "PIECE_BYTES", 701)
            assert rows(content) == whole


@pytest.mark.parametrize(
    "content",
    [
        export(item(1), item(2))[:-60],
        export(item(1)).partition("</channel>")[0],
        json.dumps([rest_post(1), rest_post(2)])[:-1],
        ghost_export(ghost_post(), tags=[{"id": 1}])[:-8],
    ],
)
def test_a_cut_file_is_refused_and_stores_nothing(load, content):
    with pytest.raises(UserError, match="cut short"):
        load(content)
    assert articles.collection().count_documents({}) == 0


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (rest_post(), 1),
        ([rest_post(category="Added by a plug-in")], 1),
        ({"body": [rest_post()], "status": 200}, 1),
        (WARNING + json.dumps([rest_post(1)]) + json.dumps([rest_post(2)]), 2),
        (json.dumps(rest_post(1), sort_keys=True) + "\n" + json.dumps(rest_post(2)), 2),
        ({"posts": [ghost_post(excerpt="\ud83d")], "meta": {}}, 1),
        ([ghost_post()], 1),
        ({"data": {"posts": [ghost_post(id=1)]}}, 1),
    ],
)
def test_each_shape_of_answer_is_read(rows, content, count):
    assert [row["title"] for row in rows(content)] == ["Pool reopens"] * count


@pytest.mark.parametrize(
    "content",
    [
        [{"id": 1, "title": "A", "slug": "a", "html": "x", "extra": {"title": {"rendered": "B"}}}],
        {"posts": [{"id": GHOST_ID, "title": "A", "slug": "a", "status": "published"}]},
        {"posts": [ghost_post(body="Ours")]},
        {"data": {"posts": [{"id": 1, "title": "A", "slug": "a"}]}},
        [{"id": 1, "title": export(item())}],
        '<rss version="2.0"><channel><item><title>A</title></item></channel></rss>',
        b"\xff\x00",
        "",
    ],
)
def test_other_files_are_left_to_their_own_readers(rows, content):
    assert rows(content) is None


@pytest.mark.slow
def test_a_large_file_reads_the_same_in_a_second_process(rows, monkeypatch):
    content = export(item(1), item(2, status="draft"), item(""), item(4), item(5))
    alone = rows(content)
    monkeypatch.setattr(reading, "LARGE", 4)
    monkeypatch.setattr(reading, "AT_ONCE", 2)
    monkeypatch.setattr(reading.wordpress, "row_of", None)  # so only another process can read it
    assert (rows(content), len(alone)) == (alone, 5)


def test_ghosts_export_joins_its_tables(rows):
    links = [{"post_id": GHOST_ID, "tag_id": id, "sort_order": -id} for id in (1, 2)]
    content = ghost_export(
        ghost_post("url"),
        ghost_post(id="b" * 24, status="scheduled"),
        posts_tags=links,
        posts_authors=[{"post_id": GHOST_ID, "author_id": "1"}],
        posts_meta=[{"post_id": "b" * 24, "email_only": 1}],
        tags=[{"id": 1, "name": "Arts"}, {"id": 2, "name": "Town"}],
        users=[{"id": "1", "name": "Ann Lee"}],
        settings=[{"key": "title", "value": "The Bugle"}, {"key": "locale", "value": "fr"}],
    )
    post, mail = rows(content, site=SITE)
    names = ("url", "tags", "author", "publisher", "language")
    assert [post[n] for n in names] == [
        f"{SITE}/pool/",
        ["Town", "Arts"],
        "Ann Lee",
        "The Bugle",
        "fr",
    ]
    assert mail["status"] == "unpublished"


def test_ghosts_oldest_export_is_read(rows):
    post = {"id": 1, "uuid": "u-1", "title": "A", "slug": "a", "markdown": "B", "author_id": 1}
    post |= {"status": "published", "page": 0, "published_at": 1400000000000, "language": "en_US"}
    settings = [{"key": "permalinks", "value": "/:year/:slug/"}]
    content = ghost_export(post, users=[{"id": 1, "name": "Ann"}], settings=settings)
    [row] = rows(content, site=SITE)
    names = ("guid", "body_html", "author", "published_at", "language", "url")
    assert [row.get(n) for n in names] == ["u-1", "<p>B</p>\n", "Ann", 1400000000000, "en-US", None]


@pytest.mark.slow
def test_only_published_posts_reach_readers_and_one_that_was_live_is_withdrawn(site, load):
    later = {"post_date_gmt": "2099-01-01 00:00:00", "post_modified_gmt": "2099-01-01 00:00:00"}
    others = (item(3, status="draft"), item(4, post_password="0"), item(5, post_type="product"))
    assert load(export(item(1), item(2), *others, item(6, status="future", **later))) == (2, 0)
    assert load.remarks[0].endswith("posts: 1 product, 1 draft, 1 password-protected, 1 scheduled")
    assert load(export(item(2, status="trash"))) == (0, 1)
    site.settle()
    assert site.ids("ann") == ["1"]


def test_a_scheduled_post_waits_for_its_cms_and_an_older_export_does_not_withdraw_it(load):
    assert load(export(item(status="future"))) == (0, 0)
    assert load(export(item())) == (1, 0)
    assert load(export(item(status="future"))) == (0, 0)
    assert load(export(item(status="future", post_date_gmt="2099-01-01 00:00:00"))) == (0, 1)
    assert "withdrawn_at" in articles.get("7")


def test_a_post_that_comes_again_by_another_way_changes_nothing(load):
    terms = (term("category", "Arts"), term("category", "Town"))
    primary = meta("_yoast_wpseo_primary_category", 5)
    exported = export(item(7, *terms, primary, title="Ann's 2x4", content='"Yes" -- no\n\nEnd...'))
    categories = [{"taxonomy": "category", "name": name} for name in ("Arts", "Town")]
    answer = rest_post(
        title="Ann&#8217;s 2&#215;4",
        content="<p>&#8220;Yes&#8221; &#8212; no</p>\n<p>End&#8230;</p>\n",
        excerpt="<p>&#8220;Yes&#8221; [&hellip;]</p>",
    )
    assert load(exported) == (1, 0)
    embedded = answer | {"_embedded": {"wp:term": [categories]}}
    for content in (embedded, answer, {name: answer[name] for name in ("id", "title")}, exported):
        assert load(content) == (0, 0)
    assert articles.get("7")["category"] == "Town"


def test_an_older_file_undoes_nothing(load):
    load(rest_post(title="Corrected", modified_gmt="2024-06-01T00:00:00"))
    assert load(export(item(7))) == load(export(item(7, status="draft"))) == (0, 0)
    assert load.remarks[-1].endswith("a later version of each is here already: 1")


def test_a_preview_cuts_no_text_and_only_the_cms_lifts_a_paywall(load):
    def stored(**fields):
        load([ghost_post(**fields)])
        return [articles.get(GHOST_ID).get(name) for name in ("access", "summary", "body")]

    whole, text = "<p>Free</p><!--members-only--><p>Secret</p>", "Free\n\nSecret"
    assert stored(html=whole) == ["free", "Free Secret", text]
    assert stored(html="<p>Free</p>", visibility="paid", access=False) == ["paywall", "Free", text]
    assert stored(html=None, visibility=None) == ["paywall", "Free", text]
    assert stored(html=whole)[0] == "free"


def test_a_second_import_with_the_sites_address_adds_the_links(load):
    content = ghost_export(ghost_post("url", html='<p><a href="__GHOST_URL__/a/">A</a></p>'))
    load(content, {"kind": "evergreen"})
    assert "--site" in load.remarks[-1]
    assert load(content, site=SITE) == (0, 1)
    article = articles.get(GHOST_ID)
    assert (article["url"], article["kind"]) == (f"{SITE}/pool/", "evergreen")
    assert f"{SITE}/a/" in article["body_html"]
    with pytest.raises(UserError, match="not a site's address"):
        load(content, site="bugle")
