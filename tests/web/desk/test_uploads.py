"""A file's preview, and its import."""

import gzip

from django.core.files.uploadedfile import SimpleUploadedFile

from newsrec.imports import uploads
from newsrec.models import Upload
from newsrec.storage import articles
from tests.sources.cms import samples
from tests.web.desk.staff import Person, audit_trail, fields_of, words_of

FILE = b"id,title,url,colour\nnew,Fresh,,red\nold,Changed,,\nsame,same,,\nbad,Bad,nowhere,\n"


def upload(person, content=FILE, name="news.csv", **fields):
    options = {"timezone": "UTC", "encoding": "utf-8"} | fields
    return person.post("upload/", file=SimpleUploadedFile(name, content), **options)


def confirm(person, preview):
    address = preview.wsgi_request.get_full_path().removeprefix("/desk/")
    return person.post(address, **fields_of(preview))


def test_an_upload_says_what_it_would_do_and_then_does_that(site, eve):
    site.publish("old", title="Original")
    site.publish("same")
    preview = upload(eve)
    said = words_of(preview)
    assert "1 to add 1 to change 1 unchanged 1 rejected" in said
    assert "title: Original → Changed" in said
    assert "Line 5 url" in said
    assert "no such columns: colour" in said
    assert articles.get("new") is None

    assert "1 added, 1 updated, 1 unchanged, 1 rejected" in words_of(confirm(eve, preview))
    assert site.get("/articles/old")["title"] == "Changed"
    assert set(audit_trail("article")[2:]) == {"eve added article new", "eve edited article old"}
    assert not Upload.objects.exists()
    assert "imported already" in words_of(eve.client.get(preview.wsgi_request.path))  # by Back


def test_it_is_not_imported_over_a_change_that_its_preview_did_not_show(site, eve):
    preview = upload(eve)
    site.publish("old", title="Meanwhile")
    again = confirm(eve, preview)
    assert again.status_code == 409
    assert "Meanwhile → Changed" in words_of(again)
    assert site.get("/articles/old")["title"] == "Meanwhile"


def test_a_gzipped_wordpress_export_leaves_another_sites_article_alone(site, eve):
    site.publish("7", title="Theirs", url="https://other.example/7")
    export = samples.export(samples.item(7), samples.item(8, status="draft"))
    preview = upload(eve, gzip.compress(export.encode()), "bugle.xml.gz")
    assert "1 to add 0 to change" in words_of(preview)
    assert "no published posts: 1 draft" in words_of(preview)
    assert "1 added, 0 updated" in words_of(confirm(eve, preview))
    assert articles.get("7")["title"] == "Theirs"


def test_ghosts_export_takes_the_sites_address(site, eve):
    export = samples.ghost_export(samples.ghost_post("url")).encode()
    confirm(eve, upload(eve, export, "bugle.json", site=samples.SITE))
    assert articles.get(samples.GHOST_ID)["url"] == f"{samples.SITE}/pool/"


def test_it_is_only_for_whoever_uploaded_it(site, eve):
    assert confirm(Person("max", "editor"), upload(eve)).status_code == 404


def test_a_file_that_cannot_be_read_is_refused_in_words(site, eve, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_ROWS", 3)
    refusals = {
        "up to 3 rows": {},
        "news.pdf: the name must end in": {"name": "news.pdf"},
        "news.csv: this is not utf-8 text. Give its encoding": {"content": b"id,title\n1,caf\xe9"},
        "no such encoding": {"encoding": "hex"},
        "not a time zone": {"timezone": "Mars"},
        "news.xml: this export is cut": {
            "name": "news.xml",
            "content": samples.export()[:-20].encode(),
        },
        "not a site": {"site": "bugle"},
        "title": {"content": b"id,name\n1,x"},
        "up to 8 MB": {"content": b"x" * 8_000_001},
    }
    for words, options in refusals.items():
        assert words in str(upload(eve, **options).context["form"].errors)
    assert not Upload.objects.exists()


def test_it_says_that_a_feeds_article_will_take_the_files_id(site, eve):
    site.publish(old := "feed-" + "a" * 24, title="Ferry", url="https://bugle.example/ferry")
    preview = upload(eve, b"id,title,url\n7,Ferry,https://bugle.example/ferry\n")
    assert f"id: {old} → 7" in words_of(preview)
    assert "0 added, 1 updated" in words_of(confirm(eve, preview))


def test_a_row_that_another_supersedes_is_listed_and_not_called_unchanged(site, eve):
    preview = upload(eve, b"id,title\nsame,First\nsame,Second\n")
    said = words_of(preview)
    assert "1 to add 0 to change 0 unchanged 0 rejected 1 superseded" in said
    assert "Line 2 same First" in said
    assert "0 unchanged, 0 rejected, 1 superseded" in words_of(confirm(eve, preview))
    assert articles.get("same")["title"] == "Second"
