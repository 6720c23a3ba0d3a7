import pytest

from newsrec.sources.web_pages import markup, refusals
from newsrec.sources.web_pages.page import Page
from newsrec.sources.web_pages.rows import body_of, row_of
from tests.sources.web_pages.markup import DATE, TIME, canonical, json_ld, meta, story

URL = "https://bugle.example/news/ferry"
ARTICLE = meta(og_type="article")
TEASERS = '<h2><a href="/a">Ferry returns</a></h2><h2><a href="/b">Bridge shuts</a></h2>'


def read(html, url=URL):
    return row_of(Page(html, url), "UTC")


def test_a_graph_is_read_through_its_references():
    article = {
        "@type": ["https://schema.org/ReportageNewsArticle"],
        "headline": "Fish &amp; chips | The Bugle",
        "description": "It sails.",
        "author": [{"@id": "#ann"}, {"@type": "Organization", "name": "Wire"}, "Bo Li"],
        "image": {"@id": "#picture"},
        "publisher": {"@id": "#paper"},
        "articleSection": ["City", "Travel"],
        "keywords": "ferry, harbour",
        "datePublished": DATE,
        "dateModified": "2024-03-01T11:01:00Z",
        "hasPart": {"@type": "WebPageElement", "isAccessibleForFree": "False"},
    }
    graph = [
        {"@type": "Person", "@id": "#ann", "name": "Ann Lee"},
        {"@type": "ImageObject", "@id": "#picture", "contentUrl": "/ferry.jpg"},
        {"@type": "Organization", "@id": "#paper", "name": "The Bugle"},
        {"@type": "WebPage", "inLanguage": "en-GB", "mainEntity": article},
    ]
    assert read(json_ld({"@graph": graph})) == {
        "title": "Fish & chips",
        "summary": "It sails.",
        "url": URL,
        "image_url": "https://bugle.example/ferry.jpg",
        "category": "City",
        "tags": ["ferry", "harbour"],
        "publisher": "The Bugle",
        "author": "Ann Lee, Wire, Bo Li",
        "language": "en-GB",
        "access": "paywall",
        "published_at": TIME,
        "updated_at": TIME + 60_000,
    }


def test_opengraph_alone_is_enough():
    tags = meta(
        og_title="Ferry returns - at last – Bugle",
        og_site_name="The Bugle",
        og_image="//pictures.example/ferry.jpg",
        og_locale="de_AT",
        article_published_time=DATE,
        article_author="https://social.example/ann",
        article_section="City",
        article_tag="ferry",
        author="Ann Lee",
    )
    assert read(tags + meta(article_tag="Lee, Ann")) == {
        "title": "Ferry returns - at last",
        "url": URL,
        "image_url": "https://pictures.example/ferry.jpg",
        "category": "City",
        "tags": ["ferry", "Lee, Ann"],
        "publisher": "The Bugle",
        "author": "Ann Lee",
        "language": "de-AT",
        "published_at": TIME,
    }


def test_microdata_is_read_without_its_comments():
    html = f"""<article itemscope itemtype="http://schema.org/BlogPosting">
      <div itemprop="comment" itemscope><b itemprop="author">Troll</b></div>
      <h1 itemprop="name headline">Ferry<br>returns</h1><img itemprop="image" src="f.jpg">
      <p itemprop="author" itemscope><a itemprop="name" href="/ann">Ann Lee</a></p>
      <time itemprop="datePublished" datetime="{DATE}">Friday</time>
      <div itemprop="articleBody"><p>It sails.</p><p>Daily.</p></div></article>"""
    page = Page(html, URL)
    assert row_of(page, "UTC") | body_of(page) == {
        "title": "Ferry returns",
        "url": URL,
        "image_url": "https://bugle.example/news/f.jpg",
        "author": "Ann Lee",
        "published_at": TIME,
        "body": "It sails.\n\nDaily.",
    }


@pytest.mark.parametrize(
    "text",
    [
        '//<![CDATA[\n{"@type": "Article", "headline": "The \\"Tern\\" sails"}\n//]]>',
        '{"@type": "Article", "headline": "The \\"Tern\\"\nsails", "keywords": ["a",],};',
        '{"@type": "Article", "headline": "The "Tern" sails", "author": "Ann"}',
        '{"@type": "WebSite"} {"@type": "Article", "headline": "The \\"Tern\\" sails"}',
    ],
)
def test_broken_json_is_mended(text):
    assert (
        read(f'<script type="application/ld+json">{text}</script>')["title"] == 'The "Tern" sails'
    )


@pytest.mark.parametrize("odd", [None, 5, [[]], {"@id": []}, {"@value": {}}, [{"name": {}}], True])
def test_values_of_the_wrong_shape_are_passed_over(odd):
    names = ("author", "image", "publisher", "hasPart", "mainEntity", "url", "@graph", "keywords")
    html = story(**dict.fromkeys(names, odd), dateModified=odd) + json_ld(odd, {"@type": odd})
    assert read(html)["title"] == "Ferry returns"


def test_an_item_that_names_itself_is_read_once():
    author = {"@id": "#a", "name": {"@id": "#a"}}
    assert "author" not in read(story(author=author))


def test_teasers_are_not_taken_for_the_article():
    teaser = {"@type": "NewsArticle", "headline": "Bridge", "url": "/bridge", "author": "Bo Li"}
    row = read(story(head=json_ld(teaser), mainEntityOfPage={"@id": URL}))
    assert (row["title"], row.get("author")) == ("Ferry returns", None)


@pytest.mark.parametrize(
    ("title", "link"), [("Dover: Ferry returns after its refit", "/id/5"), ("Ferry is back", "/")]
)
def test_an_item_is_the_pages_own_though_it_names_another_url(title, link):
    head = canonical(URL) + meta(og_title=title)
    html = story("Ferry returns after its refit", head, mainEntityOfPage=link, author="Ann")
    assert read(html)["author"] == "Ann"


def test_breadcrumbs_give_the_section_that_nothing_else_names():
    crumbs = [
        {"name": "Home", "item": "/"},
        {"name": "News", "item": "/news"},
        {"item": {"@id": "/news/city", "name": "City"}},
        {"name": "Ferry", "item": URL},
    ]
    trail = json_ld({"@type": "BreadcrumbList", "itemListElement": crumbs})
    assert read(story(head=trail))["category"] == "City"
    assert read(story(head=trail, articleSection="Travel"))["category"] == "Travel"


def test_a_page_without_metadata_gives_what_it_shows_if_it_is_asked_for_by_name():
    html = f"""<p class="date">2 May 2024</p><img src="/masthead.png"><main><h1>Ferry returns</h1>
      <p class="date">Published: <b>1 March 2024 11:00</b></p><img src="/ferry.jpg">
      <p>{"It sails daily. " * 20}</p></main>"""
    row, page = read(html), Page(html, URL)
    assert (row["published_at"], row["image_url"]) == (TIME, "https://bugle.example/ferry.jpg")
    assert refusals.no_article(page, is_named=True) == ""
    assert "doesn't say" in refusals.no_article(page)


@pytest.mark.parametrize(
    ("html", "author"),
    [
        (story(author="By Ann Lee (al) und Bo Li"), "Ann Lee, Bo Li"),
        (story(author="José Ortega y Gasset"), "José Ortega y Gasset"),
        (story(author={"givenName": "Ann", "familyName": "Lee"}), "Ann Lee"),
        (story(author=["@ann", "https://bugle.example/ann", "1042"]), None),
        (story(author={"@type": "Organization", "name": "Wire"}), "Wire"),
        (story(head=meta(author="Ann"), author={"@type": "Organization", "name": "W"}), "Ann"),
        (story(author="Ann Lee, Bugle.example"), "Ann Lee"),
        (
            story(head=meta(author="Bugle, Dover"), author={"@type": "Organization", "name": "W"}),
            "W",
        ),
        ('<p>Von: <a href="/a">Ann Lee</a>, <a href="/b">Bo Li</a></p>', "Ann Lee, Bo Li"),
        ('<aside><a rel="author">Bo</a></aside><a rel="author">Ann Lee</a>', "Ann Lee"),
        (meta(bugle_authors="Ann Lee; Bo Li", photo_author="Cy"), "Ann Lee, Bo Li"),
        (meta(twitter_label1="Written by", twitter_data1="Ann Lee"), "Ann Lee"),
        (meta(twitter_label1="Reading time", twitter_data1="Four minutes"), None),
        ('<p class="byline">By Ann Lee, Bo Li | March 1, 2024</p>', "Ann Lee, Bo Li"),
        ('<p class="byline">Posted on 1 March</p><p class="author">Photo: Cy</p>', None),
        ('<figure><p class="author">Cy Roe</p></figure>', None),
        (f'<article class="author-ann">{"Rain, wind, and then sun. " * 9}</article>', None),
        ('<h1>Ferry</h1><p><a href="/authors/ann">Ann Lee</a></p>', "Ann Lee"),
        ("<h1>Ferry</h1><p>By Ann Lee and Bo Li on 1 March</p>", "Ann Lee, Bo Li"),
        ("<h1>Ferry</h1><p>By Friday it had sailed.</p>", None),
    ],
)
def test_authors_are_names(html, author):
    assert read(html).get("author") == author


@pytest.mark.parametrize(
    ("stated", "shared", "chosen"),
    [
        ("/ferry.jpg", "/front.jpg", "/ferry.jpg"),
        ("/full/ferry.jpg", "/card/ferry.webp", "/card/ferry.webp"),
        ("/site-logo.png", "/ferry.jpg", "/ferry.jpg"),
        ("javascript:alert(1)", "/ferry.jpg", "/ferry.jpg"),
    ],
)
def test_the_picture_is_the_articles_own(stated, shared, chosen):
    row = read(story(head=meta(og_image=shared), image=[stated]))
    assert row["image_url"] == f"https://bugle.example{chosen}"


@pytest.mark.parametrize(("stated", "alt"), [("/ferry.jpg", "A ferry"), ("/bridge.jpg", None)])
def test_alt_text_is_taken_only_for_the_picture_that_it_describes(stated, alt):
    head = meta(og_image="/ferry.jpg") + '<meta property="og:image:alt" content="A ferry">'
    assert read(story(head=head, image=[stated])).get("image_alt") == alt


def test_the_most_exact_spelling_of_the_time_wins():
    html = story(head=meta(article_published_time=DATE), datePublished="2024-03-01")
    assert read(html)["published_at"] == TIME
    spelled = story(datePublished="1. März 2024 11:00", inLanguage="de")
    assert read(spelled)["published_at"] == TIME
    assert read(meta(bugle_publish_time=DATE))["published_at"] == TIME
    local = Page(story(datePublished="2024-03-01T12:00"))
    assert row_of(local, "Europe/Paris")["published_at"] == TIME


@pytest.mark.parametrize(
    ("text", "codec", "declared", "header"),
    [
        ("똠방각하", "cp949", '<meta charset="euc-kr">', None),
        ("朱镕基𠀀", "gb18030", '<meta http-equiv=content-type content="a; charset=GB2312">', None),
        ("“Café”", "cp1252", '<!-- <meta charset="koi8-r"> -->', None),
        ("Паром", "cp1251", '<meta charset="iso-8859-1">', "windows-1251"),
        ("Паром", "utf-8", '<meta charset="windows-1251">', None),
        ("Паром", "utf-16", '<meta charset="utf-8">', "latin1"),
    ],
)
def test_charsets_are_read_as_browsers_read_them(text, codec, declared, header):
    data = f"{declared}<title>{text}</title>".encode(codec)
    assert read(markup.decode(data, header))["title"] == text


@pytest.mark.parametrize(
    ("path", "html", "reason"),
    [
        ("/", story(), "home page"),
        ("/index.html", story(), "home page"),
        ("/?s=pills", story("pills"), "search page"),
        ("/look/pills", ARTICLE + "<title>Search results for pills</title>", "search page"),
        ("/city", ARTICLE + "<title>City</title>" + TEASERS, "list"),
        ("/city", ARTICLE + json_ld({"@type": "CollectionPage"}), "list"),
        ("/tag/ferry", ARTICLE + "<title>Ferry</title>", "list"),
        ("/my", ARTICLE + '<title>Hello</title><input type="password">', "signing in"),
        ("/x", ARTICLE + "<title>Seite nicht gefunden</title>", "wasn't found"),
        ("/x", story("404 - Page not found"), "wasn't found"),
        ("/about", "<title>About</title><p>We write.</p>", "doesn't say"),
        ("/x", "", "no headline"),
    ],
)
def test_other_kinds_of_page_are_refused(path, html, reason):
    assert reason in refusals.no_article(Page(html, f"https://bugle.example{path}"))


@pytest.mark.parametrize(
    ("path", "html"),
    [
        ("/?p=5", story()),
        ("/category/ferry", story("404 saved; captain not found") + TEASERS),
        ("/ferry", ARTICLE + "<title>Ferry returns</title>"),
        ("/ferry", "<article><h1>Ferry</h1><time>2024-03-01</time><p>It sails.</p></article>"),
        ("/ferry", story(head=canonical("/"))),
    ],
)
def test_articles_are_known_by_any_standard_sign(path, html):
    assert refusals.no_article(Page(html, f"https://bugle.example{path}")) == ""
