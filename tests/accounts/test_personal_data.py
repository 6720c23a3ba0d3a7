"""Searches for a reader's id: all that holds it is declared, downloaded, merged and erased."""

import gzip
import io
import re
import zlib
from fnmatch import fnmatchcase

import gridfs
import numpy as np
import pytest
from django.apps import apps
from django.contrib.sessions.backends.db import SessionStore
from django.db import models
from django.test.utils import isolate_apps
from sqlalchemy import Column, MetaData, Table, Text

from newsrec.accounts import reader_accounts, readers
from newsrec.base.config import config
from newsrec.models import Account, AccountSession, HashedOptOut, SocialAccount
from newsrec.scheduling.queues import app
from newsrec.storage import mongo, redis, results, sql
from newsrec.storage.log import database, tables
from tests.accounts.regular import DETAILS, SIGN_IN, regular_reader, run_every_job
from tests.social.people import set_up
from tests.support.stores import places_with
from tests.web.app.readers import PASSWORD, Reader

HEIR = "heir-5f1c09d2e7b34a68"


def name_of(place):
    if isinstance(place, str):
        return place
    return f"log:{place.name}" if isinstance(place, Table) else f"django:{place._meta.db_table}"


def declared_places():
    return [place for each in readers.personal_data() for place in each.places]


def undeclared(names):
    """On PostgreSQL, Django and the log share a database, so a table goes by either's name."""
    patterns = [re.sub("^(log|django):", "*:", name_of(place)) for place in declared_places()]
    return {name for name in names if not any(fnmatchcase(name, each) for each in patterns)}


def tables_about_readers(all_models, log):
    """Returns the tables with a reader's id, or with a foreign key that leads to one."""

    def is_about_readers(model, seen=()):
        fields = model._meta.concrete_fields
        parents = {field.related_model for field in fields} - {None, *seen}
        return (
            model in declared_places()
            or any("reader_id" in field.column for field in fields)
            or any(is_about_readers(parent, (*seen, model)) for parent in parents)
        )

    def has_a_reader(table):
        parents = {key.column.table for key in table.foreign_keys} - {table}
        return any("reader_id" in each.name for each in table.c) or any(map(has_a_reader, parents))

    found = (*filter(is_about_readers, all_models), *filter(has_a_reader, log.tables.values()))
    return set(map(name_of, found))


def paths_to_a_reader(model):
    """Yields each lookup by which a model's foreign keys lead to a reader's id."""
    if model is SocialAccount:
        yield "id"
    for field in model._meta.concrete_fields:
        if field.name == "reader_id":
            yield field.name
        elif field.related_model not in (None, model):
            yield from (f"{field.name}__{rest}" for rest in paths_to_a_reader(field.related_model))


def traces_of(reader_id):
    """Returns where the id is, and each foreign key that leads to it, in words that fit any id."""
    found = places_with(reader_id.removeprefix("app:"))  # however the colon is escaped
    linked = {
        (name_of(model), path)
        for model in apps.get_models()
        for path in paths_to_a_reader(model)
        if "__" in path and model._default_manager.filter(**{path: reader_id}).exists()
    }
    return {(re.sub(r"{\d+}", "{}", each.replace(reader_id, "ID")), "") for each in found} | linked


def merge(site, source, target):
    site.http.post(f"/readers/{target}/merge", json={"from": source}).raise_for_status()


@pytest.fixture
def regular(site, pass_time, settings, tmp_path):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    browser = regular_reader(site, pass_time, tmp_path)
    yield browser, Account.objects.get().reader_id
    for mail in settings.EMAIL_FILE_PATH.iterdir():
        mail.unlink()


def test_every_table_that_leads_to_a_reader_is_declared():
    every_model = apps.get_models(include_auto_created=True)
    assert undeclared(tables_about_readers(every_model, tables.metadata)) == set()


@pytest.mark.slow
def test_all_that_holds_a_readers_id_is_declared_downloaded_and_erased(site, regular):
    browser, id = regular
    places = {place for place, _ in traces_of(id)}
    assert undeclared(places) == set()
    # The reader has used all that is declared, but for what only a restore makes.
    patterns = {name_of(place) for place in declared_places()} - {name_of(HashedOptOut)}
    assert {each for each in patterns if not any(fnmatchcase(p, each) for p in places)} == set()
    assert all(map(places_with, DETAILS))

    for each in readers.personal_data():
        assert isinstance(each.download, str) or each.download(id) != each.download("stranger")
    data = browser.data()
    parts = data | data["social"] | data["suggested"]
    assert [key for key, value in parts.items() if not value] == ["notifications_off_since"]
    assert "friend" not in repr(data["social"]["follows"])  # another reader's id may be a secret

    site.page(id)  # whose exposure is still on its way to the log
    site.http.delete(f"/readers/{id}").raise_for_status()
    assert (traces_of(id), [places_with(each) for each in DETAILS]) == (set(), [set()] * 5)
    run_every_job()
    assert traces_of(id) == set()


@pytest.mark.slow
@pytest.mark.parametrize("has_social_account", [False, True])
def test_a_merge_leaves_only_the_sign_in_and_loses_nothing(site, regular, has_social_account):
    (browser, id), heirs_browser = regular, Reader()
    sign_in = {(name_of(Account), ""), (name_of(AccountSession), "account__reader_id")}
    reader_accounts.create("heir@example.com", PASSWORD, HEIR, None)
    if has_social_account:
        set_up(site, HEIR)
    before = browser.data()
    traces = traces_of(id)
    site.page(id, "hot")  # whose exposure is still on its way to the log
    merge(site, id, HEIR)
    assert traces_of(id) == sign_in
    merge(site, id, HEIR)  # as after a crash

    heirs_browser.sign_in("heir@example.com")
    after = heirs_browser.data()
    assert after["pages_served"][: len(before["pages_served"])] == before["pages_served"]
    changed = {key for key in before if before[key] != after[key]} - {"experiments", "portrait"}
    assert changed == {
        *("reader_id", "account", "profile_changed_at", "pages_served"),
        *("stored_list", "suggested"),  # until the jobs have run
    }
    at_once = traces_of(HEIR)
    site.http.delete(f"/readers/{HEIR}/opt-out").raise_for_status()
    run_every_job()
    site.page(HEIR)
    assert (traces - at_once - traces_of(HEIR), traces_of(id)) == (set(), sign_in)


def test_a_merge_lets_no_password_open_the_target(site):
    site.stock(1)
    site.send((HEIR, "a000", "read"))
    browser = Reader()
    browser.sign_up(SIGN_IN)
    merge(site, id := browser.id, HEIR)
    (later := Reader()).sign_in(SIGN_IN)
    assert (later.data()["reader_id"], later.data()["events"]) == (id, [])


def test_a_merge_gives_no_account_to_a_browser_that_has_not_signed_in(site):
    site.stock(1)
    browser = Reader()
    browser.read("a000")
    reader_accounts.create("ann@example.com", PASSWORD, "ann", None)
    merge(site, "ann", browser.id)
    assert browser.data()["account"] is None
    site.http.delete(f"/readers/{browser.id}").raise_for_status()
    assert Account.objects.get().reader_id == "ann"


def test_an_erasure_reaches_what_a_job_had_written_when_it_died(site):
    def portraits():
        yield from ({"_id": f"{HEIR}{number or ''}"} for number in range(2000))
        raise MemoryError

    with pytest.raises(MemoryError):
        mongo.swap_in(results.READER_PORTRAITS, portraits())
    unfinished = mongo.database()[results.READER_PORTRAITS + mongo.NEXT]
    site.http.delete(f"/readers/{HEIR}").raise_for_status()
    assert (unfinished.count_documents({}), unfinished.find_one({"_id": HEIR})) == (1999, None)


@isolate_apps("newsrec")
def test_an_undeclared_model_or_table_of_the_log_is_found():
    class Vote(models.Model):
        reader_id = models.TextField()

        class Meta:
            app_label = "newsrec"

    class Reason(models.Model):
        vote = models.ForeignKey(Vote, models.CASCADE)

        class Meta:
            app_label = "newsrec"

    class Badge(models.Model):
        owner = models.ForeignKey(SocialAccount, models.CASCADE, related_name="+")

        class Meta:
            app_label = "newsrec"

    log = Table("log_polls", MetaData(), Column("reader_id", Text)).metadata
    assert undeclared(tables_about_readers([Vote, Reason, Badge], log)) == {
        *("django:newsrec_vote", "django:newsrec_reason", "django:newsrec_badge", "log:log_polls")
    }


def test_an_undeclared_table_collection_key_or_file_is_found(site, request):
    def stray_table(run, name):
        run(f"CREATE TABLE {name} AS SELECT '{HEIR}' AS voter")
        request.addfinalizer(lambda: run(f"DROP TABLE {name}"))

    def in_the_log(statement):
        with database.writing() as log:
            log.exec_driver_sql(statement)

    stray_table(sql.run, "stray_votes")
    stray_table(in_the_log, "stray_polls")
    session = SessionStore()
    session["voter"] = HEIR * 9  # which is compressed, signed and encoded
    session.save()
    mongo.database()["strays"].insert_one({"votes": [{HEIR: 1}]})
    np.savez_compressed(arrays := io.BytesIO(), voters=np.array([HEIR]))
    bucket = gridfs.GridFSBucket(mongo.database(), "stray_files", chunk_size_bytes=50)
    bucket.upload_from_stream("votes", arrays.getvalue())
    redis.client().set(f"stray:{HEIR}", 1)
    redis.client().hset("stray:packed", "votes", zlib.compress(HEIR.encode() * 9))
    app.send_task("newsrec.tasks.vote", [HEIR], argsrepr="()", queue="stray_queue")
    (file := config().home / "strays.gz").write_bytes(gzip.compress(HEIR.encode() * 9))
    request.addfinalizer(file.unlink)
    assert {place.partition(":")[2] for place in undeclared(places_with(HEIR))} == {
        *("stray_votes", "stray_polls", "django_session", "strays", "stray_files.chunks"),
        *(f"stray:{HEIR}", "stray:packed", "newsrec:celery:stray_queue", "strays.gz"),
    }
