"""What a role may not do directly, it may not do by a roundabout way."""

import pytest
from django.core.exceptions import PermissionDenied
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from newsrec.accounts import keys
from newsrec.audit.entries import Actor
from newsrec.models import Experiment, StoredRule, Tuning
from newsrec.policy.tuning import tune
from newsrec.scheduling import controls
from newsrec.scheduling.registry import all_jobs
from newsrec.training import rollback
from tests.experiments.running import arms
from tests.web.desk.staff import audit_trail, fields_of, words_of

GUARDED = [{"arm1_settings": "push_budget = 9"}, {"arm1_model": 0}, {"kind": "holdback"}]


def start(person, **fields):
    blank = fields_of(person.get("experiments/new/"))
    return person.post("experiments/new/", **blank | {"name": "test", "kind": "reader"} | fields)


def change(person, **fields):
    path = f"experiments/{Experiment.objects.get().pk}/edit/"
    return person.post(path, **fields_of(person.get(path)) | fields)


def step(person, **button):
    return person.post(f"experiments/{Experiment.objects.get().pk}/step/", **button)


@pytest.mark.slow
@pytest.mark.parametrize("fields", GUARDED, ids=str)
def test_an_editor_can_only_pause_or_stop_an_experiment_on_settings_or_the_model(eve, ada, fields):
    refused = start(eve, **fields)
    assert (refused.status_code, fields_of(refused)["name"]) == (403, "test")
    assert "needs the admin's role" in words_of(refused)

    start(ada, **fields)
    assert change(eve, arm0_share=1, arm1_share=99).status_code == 403
    assert change(eve, arm1_settings="", arm1_model="").status_code == 403
    paused = words_of(step(eve, pause=""))
    assert not any(button in paused for button in ("Resume", "Ship it", "Ramp up"))
    assert change(eve).status_code == step(eve, start="").status_code == 403
    step(eve, stop="")
    for button in ({"ship": "new"}, {"ship": "control"}, {"delete": ""}):
        assert step(eve, **button).status_code == 403
    assert not Tuning.objects.exists()
    assert audit_trail("experiment") == [
        "ada started experiment test",
        "eve paused experiment test",
        "eve stopped experiment test",
    ]


def test_an_editor_tries_and_ships_a_rule_but_cannot_add_a_setting_to_it(site, eve):
    rule = {"action": "boost", "tags": ["tram"], "starts_at": "2099-01-01T00:00:00Z"}
    site.http.put("/rules/trams", json=rule).raise_for_status()
    assert "It is running" in words_of(start(eve, arm1_with_rules="trams"))
    assert change(eve, arm1_settings="push_budget = 9").status_code == 403
    assert "shipped: new" in words_of(step(eve, ship="new"))
    assert (StoredRule.objects.get().starts_at, Tuning.objects.count()) == (None, 0)


@pytest.mark.parametrize("change", [{"settings": {"push_budget": 9}}, {"model": 0}])
def test_an_editors_key_tries_settings_and_models_but_ships_neither(site, change):
    editors = {"Authorization": f"Bearer {keys.create('newsdesk', 'editor')}"}

    def ask(method, path, **body):
        return site.http.request(method, f"/experiments/{path}", json=body, headers=editors)

    assert ask("PUT", "test", arms=arms(new=change)).status_code == 201
    refused = ask("POST", "test/ship", arm="new")
    assert (refused.status_code, "--role admin" in refused.json()["detail"]) == (403, True)
    assert (Experiment.objects.get().state, Tuning.objects.count()) == ("running", 0)
    assert ask("POST", "test/ship", arm="control").json()["state"] == "shipped"


def test_only_an_admin_runs_a_job_that_is_paused(eve, ada):
    hourly = IntervalSchedule.objects.create(every=1, period="hours")
    PeriodicTask.objects.create(name=all_jobs()["model"].task_name, interval=hourly)
    ada.post("jobs/model/pause/")
    assert eve.reads("jobs/").count("Run now") == len(all_jobs()) - 1
    assert eve.post("jobs/model/run/").status_code == 403
    ada.post("jobs/model/run/")
    assert audit_trail("job") == ["ada paused job model", "ada started job model"]


def test_an_admin_who_may_not_see_readers_cannot_make_a_way_to(person, ada):
    sees, blind = person("sam", "admin", sees_readers=True), person("val", "viewer")
    ways = [
        ("people/", {"username": "ada2", "role": "viewer", "sees_readers": "on"}),
        (f"people/{blind.user.pk}/", {"role": "viewer", "sees_readers": "on", "active": "on"}),
        (f"people/{person('sue', 'viewer', sees_readers=True).user.pk}/password/", {}),
        ("keys/", {"name": "cms", "role": "server"}),
    ]
    assert {ada.post(path, **fields).status_code for path, fields in ways} == {403}
    assert audit_trail("person") == []
    assert {sees.post(path, **fields).status_code for path, fields in ways} == {200}
    assert len(audit_trail("person")) == 3


def test_the_actions_refuse_an_editor_whatever_calls_them(site):
    editor = Actor("eve", "desk", is_admin=False)
    for write in (
        lambda: tune(editor, {"push_budget": "9"}),
        lambda: controls.set_paused(editor, all_jobs()["model"], True),
        lambda: rollback.roll_back(editor),
    ):
        with pytest.raises(PermissionDenied):
            write()
