"""Alarms, jobs, feeds, models, keys and people."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from newsrec import celery
from newsrec.engine import FEATURES
from newsrec.models import ApiKey, FeedSource, JobRun
from newsrec.scheduling.job import Job
from newsrec.scheduling.queues import BATCH, app
from newsrec.scheduling.registry import all_jobs
from newsrec.storage import rankers
from newsrec_core.forest import Forest
from newsrec_core.ranker import Ranker
from newsrec_core.time import HOUR, MINUTE
from tests.web.desk.staff import audit_trail, last_change, words_of


def alarms(person, path="articles/"):
    return [f"{each.heading} {each.detail}" for each in person.get(path).context["alarms"]]


def queued():
    """Takes the names of the jobs that wait for a worker."""
    with app.connection_for_read() as connection:
        messages = list(
            iter(lambda: connection.default_channel.basic_get(BATCH, no_ack=True), None)
        )
    assert {message.headers["task"] for message in messages} <= {celery.run_job.name}
    return [message.payload[0][0] for message in messages]


def sign_in(username, password):
    client = Client(SERVER_NAME="127.0.0.1")
    answer = client.post("/desk/login/?next=/desk/", {"username": username, "password": password})
    return client, answer


def test_silence_and_late_jobs_head_every_page(site, eve, pass_time):
    assert alarms(eve)[0].startswith("No event has arrived yet")
    site.send(("ann", "a", "read"))
    site.settle()
    assert alarms(eve) == []
    pass_time(HOUR + MINUTE)
    for path in ("", "feeds/", "newsrec/auditentry/"):
        silence, late = alarms(eve, path)
        assert silence.startswith("No event has arrived for 1\xa0hour")
        assert "hot (none for 1\xa0hour)" in late
        assert "groups" not in late
    assert b"<title>(2)" in eve.get("").content
    pass_time(26 * HOUR)
    assert "groups" in alarms(eve)[1]
    assert "No event" not in Client(SERVER_NAME="127.0.0.1").get("/desk/login/").text


def test_failed_jobs_dead_feeds_and_a_stalled_stream_sound_alarms(site, eve, pass_time):
    site.send(("ann", "a", "read"))
    FeedSource.objects.create(url="https://example.com/feed", failures=4, last_error="answered 500")
    Job("groups", lambda time: str(1 / 0)).run()
    pass_time(6 * MINUTE)
    said = eve.reads("jobs/")
    assert "The job groups failed. ZeroDivisionError" in said
    assert "A feed is failing: https://example.com/feed" in said
    assert "to reach the pages" in said
    assert "answered 500 failing" in eve.reads("feeds/")


def test_the_desk_works_and_says_so_while_redis_is_down(site, eve, redis_down):
    [a] = site.stock(1)
    with redis_down():
        answer = eve.changes("withdraw", a)
    assert "Redis failed" in words_of(answer)
    assert site.http.get(f"/articles/{a}").status_code == 404


def test_a_job_is_run_now(site, eve):
    eve.post("jobs/groups/run/")
    [name] = queued()
    celery.run_job(name)
    assert JobRun.objects.get(job="groups").status == "done"
    assert "done 0 groups" in eve.reads("jobs/")
    assert audit_trail("job") == ["eve started job groups"]


def test_a_keys_line_has_the_public_address_or_else_the_browsers(site, ada, configure):
    def line():
        fields = {"name": "paper", "role": "public", "origins": "https://paper.example"}
        return words_of(ada.client.post("/desk/keys/", fields, HTTP_HOST="localhost:9001"))

    assert 'src="http://localhost:9001/api/v1/widget.js' in line()
    configure(public_url="https://recs.example")
    assert 'src="https://recs.example/api/v1/widget.js' in line()


def test_a_schedule_is_paused_and_resumed(site, ada):
    assert "hasn't started yet" in words_of(ada.post("jobs/feeds/pause/"))
    task, every = (
        all_jobs()["feeds"].task_name,
        IntervalSchedule.objects.create(every=1, period="minutes"),
    )
    PeriodicTask.objects.create(name=task, task=task, interval=every)
    assert "Jobs are paused: feeds" in words_of(ada.post("jobs/feeds/pause/"))
    assert not PeriodicTask.objects.get().enabled
    ada.post("jobs/feeds/pause/", resume="")
    assert PeriodicTask.objects.get().enabled


def test_a_feed_is_added_changed_polled_and_removed(site, eve):
    feed = {"url": "https://example.com/feed", "interval_minutes": 15}
    assert eve.post("feeds/new/", **feed | {"url": "file:///x"}).context["form"].errors
    eve.post("feeds/new/", **feed)
    assert "is a source already" in words_of(eve.post("feeds/new/", **feed, category="Other"))
    path = f"feeds/{FeedSource.objects.get(category='').pk}/"
    eve.post(path, interval_minutes=5)
    assert last_change()[1:] == ({"interval_minutes": 15}, {"interval_minutes": 5})
    eve.post(f"{path}poll/")
    assert queued() == ["feeds"]
    FeedSource.objects.update(retry_at=timezone.now() + timedelta(hours=1))
    assert "asked for no request" in words_of(eve.post(f"{path}poll/"))
    eve.post(f"{path}remove/")
    assert not FeedSource.objects.exists()
    assert [line.split()[1] for line in audit_trail("feed")] == [
        "added",
        "edited",
        "polled",
        "removed",
    ]


def save_two_models():
    model = Ranker(Forest.blank(1))
    report = {"status": "live", "trained_at": 0, "examples": 900, "held_out": 100}
    report |= {"score": 0.41, "serving_score": 0.38, "reliance": {"hours_old": 0.6}}
    for _ in range(2):
        rankers.save(model, FEATURES, report)


def test_a_model_is_rolled_back_once(site, ada):
    save_two_models()
    assert "900 100 0.410 0.380 What it leans on hours_old 60%" in ada.reads("models/")
    assert "Model 1 serves" in words_of(ada.post("models/2/roll-back/"))
    assert ada.post("models/2/roll-back/").status_code == 400
    assert rankers.serving_version() == 1
    assert last_change() == ("ada rolled back model 2", {"serving": 2}, {"serving": 1})


def test_a_key_is_shown_once_works_and_is_revoked(site, person):
    ada = person("ada", "admin", sees_readers=True)
    [key] = ada.post("keys/", name="cms", role="server").context["secrets"].values()
    assert site.http.get("/hot", headers={"Authorization": f"Bearer {key}"}).status_code == 200
    assert key not in ada.reads("keys/") + ada.reads("newsrec/auditentry/")
    ada.post(f"keys/{ApiKey.objects.get(name='cms').pk}/revoke/")
    assert site.http.get("/hot", headers={"Authorization": f"Bearer {key}"}).status_code == 401
    assert audit_trail("key")[1:] == ["ada created key cms", "ada revoked key cms"]


def test_a_key_has_a_rate_limit_only_if_it_is_given_one_or_is_public(site, person):
    ada = person("ada", "admin", sees_readers=True)
    ada.post("keys/", name="free", role="server")
    ada.post("keys/", name="slow", role="server", rate_limit=90)
    ada.post("keys/", name="public", role="public", origins="https://example.com")
    limits = dict(ApiKey.objects.values_list("name", "rate_limit"))
    assert (limits["free"], limits["slow"], limits["public"]) == (None, 90, 6000)
    assert "slow 90 requests a minute" in ada.reads("keys/")


def test_a_public_key_needs_its_sites(site, ada):
    for origins in ("", "https://example.com/path"):
        assert ada.post("keys/", name="w", role="public", origins=origins).context["form"].errors
    made = ada.post("keys/", name="w", role="public", origins="https://Example.com")
    assert "widget.js" in words_of(made)
    assert ApiKey.objects.get(name="w").origins == ["https://example.com"]


def test_a_person_is_added_promoted_and_shut_out(site, ada):
    [password] = ada.post("people/", username="val", role="viewer").context["secrets"].values()
    assert "There is a VAL already" in words_of(ada.post("people/", username="VAL", role="admin"))
    val, _ = sign_in("val", password)
    path = f"people/{User.objects.get(username='val').pk}/"
    assert val.get("/desk/upload/").status_code == 403
    ada.post(path, role="editor", active="on")
    assert val.get("/desk/upload/").status_code == 200
    assert last_change() == ("ada edited person val", {"role": "viewer"}, {"role": "editor"})
    ada.post(f"{path}password/")
    assert val.get("/desk/").status_code == 302


def test_an_admin_changes_neither_themselves_nor_the_owner(site, ada):
    owner = User.objects.create_superuser("owner")
    for user in (ada.user, owner):
        for end in ("", "password/"):
            assert ada.post(f"people/{user.pk}/{end}", role="viewer").status_code == 400
    assert audit_trail("person") == []


def test_commands_write_to_the_audit_trail(site, tmp_path):
    url = "https://example.com/feed"
    for options in ((), (), ("--every", 30)):
        site.run("feed", "add", url, *options)
    site.run("feed", "remove", url)
    verbs = ("added", "edited", "removed")
    assert audit_trail("feed") == [f"the command line {verb} feed {url}" for verb in verbs]
    (file := tmp_path / "news.csv").write_text("id,title\n1,Tram\n")
    site.run("import", "articles", file)
    assert audit_trail("article") == ["the command line imported article data (articles)"]
