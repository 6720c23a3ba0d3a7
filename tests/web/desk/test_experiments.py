import re

import pytest

from newsrec.models import Experiment
from newsrec_core.time import HOUR
from tests.experiments.running import event, placed, report
from tests.web.desk.staff import audit_trail, fields_of, words_of

pytestmark = pytest.mark.slow


def form(person, path="experiments/new/", **fields):
    return person.post(path, **fields_of(person.get(path)) | {"kind": "reader"} | fields)


def test_an_admin_estimates_starts_ramps_up_and_ships(site, ada, pass_time):
    for category in "ab":
        site.stock(12, category, category=category, hours_old=10 + ord(category))
    pages = {f"early{number}": site.page(f"early{number}") for number in range(40)}
    site.send(*(event(id, page) for id, page in list(pages.items())[::2]))
    site.settle()
    pass_time(HOUR)
    design = {"name": "<i>runs", "arm1_settings": "longest_run = 0", "traffic": 50}

    def days(lift):
        said = words_of(form(ada, **design, lift=lift, estimate=""))
        assert "100% of readers in new would get a next page that differs" in said
        return int(re.search(r"(\d+) days? at the least", said)[1])

    assert days(5) > 10 * days(20)
    assert not Experiment.objects.exists()
    assert "longest_ru is no setting" in words_of(
        form(ada, **design | {"arm1_settings": "longest_ru"})
    )
    assert "too early to say" in words_of(started := form(ada, **design))
    assert "<i>" not in started.text

    first = Experiment.objects.get()
    path = f"experiments/{first.pk}/"
    form(ada, f"{path}edit/", traffic=100)
    assert Experiment.objects.get().since == first.since
    site.settle()
    for batch in (0, 1):
        for ids in placed(300, first.name).values():
            site.send(*(event(id, site.page(id, "hot")) for id in sorted(ids)[batch:70:2]))
        pass_time(HOUR)
        report(site, first.name)
    assert "The lift in click rate as it stood at each time" in ada.reads(path)
    assert "too early to say" in ada.reads("experiments/")
    assert ada.get(path, csv="").text.count("click_rate") == 2

    assert "shipped: new" in words_of(ada.post(f"{path}step/", ship="new"))
    assert audit_trail("setting") == ["ada changed setting longest_run"]
    assert [line.split()[1] for line in audit_trail("experiment")] == [
        "started",
        "changed",
        "shipped",
    ]


def test_shares_are_in_per_cent_in_the_desks_errors_and_fractions_in_the_apis(site, ada):
    form(ada, name="first", layer="top", traffic=70)
    errors = {
        "must sum to 100%, and control 50% + new 40.5% is 90.5%.": {"arm1_share": 40.5},
        "The share of control must be from 0.1% to under 100%.": {"arm0_share": 100},
        "The traffic must be from 0.1% to 100%.": {"traffic": 0},
        "has a traffic of only 30% left.": {"layer": "top"},
    }
    for error, fields in errors.items():
        assert error in words_of(form(ada, name="second", **fields))
    arms = [{"name": name, "share": 0.4} for name in "ab"]
    refusal = site.http.put("/experiments/second", json={"arms": arms})
    assert "must sum to 1, and a 0.4 + b 0.4 is 0.8." in refusal.text


def test_an_admin_starts_a_holdback_and_a_receiver_side_test(site, ada):
    said = form(ada, name="year", kind="holdback", arm0_share=5, arm1_share=95)
    assert "Fixed as they were at the start" in words_of(said)
    assert "Recommended to nobody" in words_of(form(ada, name="writers", kind="author"))


def test_arms_whose_names_are_swapped_keep_the_shares_and_settings_beside_them(site, ada):
    form(ada, name="runs", arm0_share=80, arm1_share=20, arm1_settings="longest_run = 1")
    path = f"experiments/{Experiment.objects.get().pk}/edit/"
    form(ada, path, arm0_name="new", arm1_name="control")
    arms = [(arm.name, arm.share, arm.settings) for arm in Experiment.objects.get().plan.arms]
    assert arms == [("new", 0.8, {}), ("control", 0.2, {"longest_run": "1"})]
