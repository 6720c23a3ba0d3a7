"""A reader who uses all that the site has. A capability that stores more on one adds a step."""

from newsrec.base import clock
from newsrec.models import OptOut, Subscription
from newsrec.notifications.highlights import subscriptions
from newsrec.scheduling.registry import all_jobs
from newsrec.scheduling.split_plan import Plan
from newsrec.storage.log import events
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.experiments.running import start
from tests.notifications.push.receivers import Browser
from tests.notifications.push.workers import like, watch
from tests.social.people import follow, relate, set_up, suggested, unfollow
from tests.web.app.readers import Reader

# What she gives the site besides her id.
DETAILS = SIGN_IN, PROFILE, HIGHLIGHTS, NAME, ENDPOINT = (
    "quilla@sign-in.example",
    "quilla@profile.example",
    "quilla@highlights.example",
    "Quilla Vantongeren",
    "https://push.example/quilla",
)


def regular_reader(site, pass_time, folder):
    """Returns her browser, signed in."""
    pass_time(DAY - clock.now() % DAY + 11 * HOUR + 30 * MINUTE)  # 22:30 in Nouméa
    site.stock(150, category="City", publisher="Echo")
    start(site)
    browser = Reader()
    browser.sign_up(SIGN_IN)
    id = browser.id
    _read(site, browser, pass_time)
    site.send({"reader_id": id, "type": "subscribe"})
    site.profile(id, subscriber=False)
    _meet_people(site, id)
    _get_notifications(site, id)
    relevances = f"reader_id,kind,value,relevance\n{id},category,City,1\n{id},publisher,Echo,1\n"
    (file := folder / "relevances.csv").write_text(relevances)
    site.run("import", "relevances", file)
    site.http.put(f"/readers/{id}/highlights", json={"email": HIGHLIGHTS, "hour": 23})
    subscriptions.confirm(Subscription.objects.get().confirmation_token)
    site.http.post(f"/readers/{id}/feeds").raise_for_status()
    pass_time(40 * MINUTE)
    _meet_a_headline_test(site, id)
    run_every_job()
    OptOut.objects.create(reader_id=id)  # not by the API, which would drop her lists
    site.http.post(f"/readers/{id}/live", json={}).raise_for_status()
    watch()  # so that a task waits in Celery's queue
    site.http.get(f"/readers/{id}/hot", headers={"Idempotency-Key": "1"}).raise_for_status()
    browser.open("/saved")  # which caches her records
    return browser


def run_every_job():
    for job in all_jobs().values():
        run = job.run()
        assert run.status == "done", run.outcome
    # As a large site's run leaves it, if it is killed. The next one has another rule.
    Plan.make("sql_rule", clock.now(), {"rule.sql": ""}, events.readers_since(0), 1)


def _read(site, browser, pass_time):
    browser.open("/")
    for button in ("Like", "Save", "Follow story"):
        browser.press(browser.read("a000"), button)
    browser.choose("up:category:city")
    site.send(*(("friend", f"a00{number}", "read") for number in range(6)))
    pass_time(MINUTE)
    site.publish("a000", category="City", publisher="Echo", correction="Six, not nine.")
    site.settle()
    browser.open("/hot")


def _meet_a_headline_test(site, id):
    site.http.put("/articles/a070/headlines", json={"variants": [{"title": "A"}, {"title": "B"}]})
    site.settle()
    module = {"name": "top", "list": "latest", "candidates": ["a070"]}
    site.http.post(f"/readers/{id}/layout", json={"modules": [module]}).raise_for_status()
    site.settle()


def _meet_people(site, id):
    set_up(site, id, name=NAME)
    follow(site, f"{id}>friend", f"{id}>pal", f"fan>{id}", f"{id}>old", f"former>{id}")
    follow(site, "friend>star", "pal>star")
    unfollow(site, f"{id}>old", f"former>{id}")
    for relation in ("blocks", "mutes", "contacts"):
        relate(site, relation, f"{id}>{relation}-other", f"{relation}-one>{id}")
    assert suggested(site, id)
    site.http.delete(f"/readers/former/who-to-follow/{id}").raise_for_status()


def _get_notifications(site, id):
    """One is on its way to her browser, and one is held for the night."""
    for wanted in (False, True):
        set_up(site, id, notifications=wanted)
    subscription = Browser(ENDPOINT).subscription
    site.http.post(f"/readers/{id}/push-subscriptions", json=subscription).raise_for_status()
    like(site, "a050", "friend", "pal")
    site.profile(id, age=34, email=PROFILE, timezone="Pacific/Noumea")
    like(site, "a051", "friend", "pal")
