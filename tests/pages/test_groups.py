"""Each group's taste reaches its newcomers."""

from collections import Counter

import pytest

pytestmark = pytest.mark.slow

TASTES = {
    "chess": {"gender": "female", "age": 22},
    "opera": {"gender": "female", "age": 23},
    "rugby": {"gender": "male", "age": 16},
    "wine": {"gender": "male", "age": 70},
}


@pytest.fixture
def planted(site):
    """Three members of each group read its category, and more strangers than that read `city`."""
    reads = []
    for category, profile in [*TASTES.items(), ("city", None)]:
        ids = site.stock(15, category, hours_old=12, category=category)
        for reader in (f"{category}-fan{number}" for number in range(3 if profile else 5)):
            reads += [(reader, id, "read") for id in ids]
            if profile:
                site.profile(reader, **profile)
    site.stock(15, "maths", hours_old=12, category="maths")
    site.send(*reads)
    site.run("job", "nightly")
    site.settle()
    return site


def categories(site, reader, **profile):
    if profile:
        site.profile(reader, **profile)
    return Counter(item["category"] for item in site.page(reader, peek=True)["items"])


def test_each_newcomers_first_page_is_mostly_their_own_groups_favourites(planted):
    for category, profile in TASTES.items():
        assert categories(planted, f"new-{category}", **profile)[category] >= 7
    assert "group" in {item["source"] for item in planted.page("new-chess")["items"]}


def test_a_partial_profile_gets_the_nearest_broader_list(planted):
    for profile, wanted in [
        ({"gender": "female"}, ("chess", "opera")),
        ({"age": 20}, ("chess", "rugby")),
        ({"gender": "non-binary", "age": 40}, ("opera", "wine")),
    ]:
        page = categories(planted, "newcomer", **profile)
        assert sum(page[category] for category in wanted) >= 7, profile
    for page in (categories(planted, "unknown"), categories(planted, "other", gender="other")):
        assert page.most_common(1)[0][0] == "city"


def test_a_new_profile_counts_on_the_very_next_page(planted):
    planted.page("ann", limit=1)
    assert categories(planted, "ann", **TASTES["chess"])["chess"] >= 7
    assert categories(planted, "ann", **TASTES["wine"])["wine"] >= 7


def test_a_newcomers_page_becomes_personal_as_they_read(planted):
    assert categories(planted, "ann", **TASTES["chess"])["chess"] >= 7
    planted.send(*(("ann", f"wine{number:03}", "read") for number in range(8)))
    assert categories(planted, "ann").most_common(1)[0][0] == "wine"


def test_a_page_becomes_personal_for_a_taste_that_nobody_shares(planted):
    assert categories(planted, "ann", **TASTES["chess"])["maths"] == 0
    planted.send(*(("ann", f"maths{number:03}", "read") for number in range(8)))
    page = categories(planted, "ann")
    assert page["maths"] > page["chess"]


def test_the_age_boundaries_are_settings(planted, configure):
    configure(group_age_boundaries="18,60")
    planted.run("job", "groups")
    planted.settle()
    assert categories(planted, "new", gender="male", age=17)["rugby"] >= 7
    page = categories(planted, "new", age=30)
    assert page["chess"] + page["opera"] >= 7


def test_a_small_group_is_backed_by_the_hot_list(site):
    hot = site.stock(9, "hot", hours_old=12)
    [favourite, private] = site.stock(20, "quiet", hours_old=12)[-2:]
    for reader in ("ann", "bea", "new"):
        site.profile(reader, **TASTES["chess"])
    site.send(("ann", favourite, "read"), ("bea", favourite, "read"), ("ann", private, "read"))
    site.send(*((f"fan{number}", id, "read") for number in range(5) for id in hot))
    site.run("job", "nightly")
    site.settle()
    assert sorted(site.ids("new")) == [*hot, favourite]
