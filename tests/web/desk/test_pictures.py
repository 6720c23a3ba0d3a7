"""An uploaded picture, from the article's form to readers, backups and its deletion."""

import json
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from newsrec.articles import publishing
from newsrec.articles.cards import Card, Headline
from newsrec.articles.mail_cards import mail_card
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.ops.backup import archive, documents
from newsrec.retention.trimming import trim
from newsrec.storage import articles, pictures
from newsrec_core.time import DAY
from tests.web.desk.staff import fields_of, number_of, words_of

THEIRS = {"image_url": "/theirs.jpg", "image_alt": "A bus"}


def photo(colour="red"):
    Image.new("RGB", (40, 30), colour).save(file := BytesIO(), "PNG")
    return SimpleUploadedFile("photo.png", file.getvalue())


def edit(editor, **fields):
    path = f"articles/{number_of('a')}/edit/"
    return editor.post(path, **fields_of(editor.get(path)) | fields)


def its_picture():
    return {name: articles.get("a").get(name) for name in THEIRS}


@pytest.fixture
def path(site, eve):
    """Of the picture of the article `a`."""
    eve.post("articles/new/", version=0, id="a", title="Tram", picture=photo(), image_alt='"Red"')
    return articles.get("a")["image_url"]


def test_anyone_gets_it_even_with_the_app_off(path, client, configure):
    configure(app=False)
    answer = client.get(path)
    assert Image.open(BytesIO(answer.content)).size == (40, 30)
    assert (answer["Content-Type"], answer["X-Content-Type-Options"]) == ("image/jpeg", "nosniff")
    assert "public, max-age=31536000" in answer["Cache-Control"]
    assert client.post(path).status_code == 405


def test_the_app_and_the_desk_show_it_with_its_alt_text(site, eve, path, client):
    site.settle()
    in_app = f"/articles/{number_of('a')}"
    for page in (in_app, "/search?q=tram"):
        assert f'<img src="{path}" alt="&quot;Red&quot;"' in client.get(page).text
    on_desk = eve.get(f"articles/{number_of('a')}/")
    assert '"Red"' in words_of(on_desk) and f'href="{in_app}"' in on_desk.text
    assert eve.client.get(on_desk.context["picture"]).content == client.get(path).content


def test_its_address_follows_the_sites_everywhere(site, path, configure, tmp_path):
    site.settle()
    [card] = site.page("ann")["items"]
    assert (card["image_url"], card["image_alt"]) == (config().origin + path, '"Red"')
    site.http.put("/articles/b", json={"title": "Bus", "image_url": card["image_url"]})

    configure(public_url="https://moved.example/news")
    moved = f"https://moved.example/news{path}"
    site.run("export", "articles", "--out", out := tmp_path / "out.jsonl")
    assert [json.loads(row)["image_url"] for row in out.read_text().splitlines()] == [moved] * 2
    assert site.get("/articles/b")["image_url"] == moved
    assert mail_card(Card.of(articles.get("a")), 1)["image_url"] == moved


def test_a_form_that_comes_back_keeps_it(site, eve, client):
    site.publish("a")
    form = f"articles/{number_of('a')}/edit/"
    invalid = edit(eve, picture=photo(), url="nowhere")
    assert eve.client.get(invalid.context["picture"]).status_code == 200
    assert client.get(path := fields_of(invalid)["image_url"]).status_code == 404
    eve.post(form, **fields_of(invalid) | {"url": ""})
    assert client.get(path).status_code == 200

    opened = fields_of(eve.get(form))
    site.publish("a", author="The wire")
    conflict = eve.post(form, **opened | {"picture": photo("blue")})
    assert conflict.status_code == 409
    eve.post(form, **fields_of(conflict))
    assert client.get(its_picture()["image_url"]).status_code == 200
    assert client.get(path).status_code == 404


def test_a_refused_file_costs_neither_the_text_nor_the_present_picture(eve, path):
    answer = edit(eve, title="Typed", picture=SimpleUploadedFile("a.jpg", b"<svg/>"))
    assert "This isn’t a picture" in words_of(answer)
    assert (fields_of(answer)["title"], fields_of(answer)["image_url"]) == ("Typed", path)


def test_readers_lose_a_withdrawn_articles_picture_until_it_is_restored(eve, path, client):
    eve.changes("withdraw", "a")
    assert (client.get(path).status_code, client.get(path)["Cache-Control"]) == (404, "no-store")
    page = eve.get(f"articles/{number_of('a')}/")
    assert "as readers do" not in page.text
    for days in (0, 30):
        pictures.delete_unused(clock.now() + days * DAY)
    eve.changes("restore", "a")
    assert client.get(path).status_code == 200


def test_a_removed_picture_is_deleted_a_week_later(eve, path):
    trim(clock.now())
    edit(eve, remove_picture="on")
    assert its_picture() == dict.fromkeys(THEIRS)
    for days, is_kept in ((1, True), (7, True), (9, False)):
        trim(clock.now() + days * DAY)
        assert bool(pictures.get(path)) == is_kept
    assert "no longer stored" in words_of(edit(eve, image_url=path))


def test_it_is_in_a_backup(path, client, tmp_path):
    before = client.get(path).content
    with archive.writing(tmp_path / "backup") as backup:
        documents.save(backup)
    pictures.collection().drop()
    with archive.reading(tmp_path / "backup") as backup:
        documents.load(backup)
    assert client.get(path).content == before


@pytest.mark.parametrize("alt", [None, "A tram"])
def test_a_sources_alt_text_waits_with_its_picture_for_an_editor_to_let_go(site, eve, alt):
    site.publish("a", image_url="/first.jpg")
    edit(eve, picture=photo(), image_alt=alt or "")
    site.publish("a", **THEIRS)
    assert its_picture()["image_alt"] == alt
    eve.post(f"articles/{number_of('a')}/let-go/", field="image_url")
    assert (its_picture(), site.get("/articles/a")["held"]) == (THEIRS, [])


def test_alt_text_does_not_outlast_its_picture(site, eve):
    site.publish("a", **THEIRS)
    edit(eve, image_alt="A green bus")
    site.publish("a", **THEIRS)
    assert its_picture()["image_alt"] == "A green bus"
    variant = Card.of(articles.get("a")).with_headline(Headline("b", "Tram", "/b.jpg", 1))
    assert variant.fields()["image_alt"] is None
    publishing.publish([{"id": "a", "image_url": "/next.jpg"}])
    assert its_picture() == {"image_url": "/next.jpg", "image_alt": None}
