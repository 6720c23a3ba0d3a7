"""Every served page reaches the log, once."""

from newsrec.base.config import policy
from newsrec.storage import exposure_queue
from newsrec.storage.log import exposures


def logged():
    exposure_queue.drain()
    return [exposure for _, exposure in exposures.after(0, 100)]


def test_an_exposure_says_what_stood_where_and_why(site):
    old, liked = site.stock(2, hours_old=10)
    site.publish(liked, title="Second version")
    site.send(("fan", liked, "like"))
    site.settle()
    page = site.page("ann", "hot", surface="sidebar", device="phone", region="north")
    [exposure] = logged()
    number = site.state.site_cache.snapshot.catalogue.number_of
    assert exposure._asdict() | {"time": 0} == {
        "request_id": page["request_id"],
        "reader_id": "ann",
        "time": 0,
        "page": "hot",
        "surface": "sidebar",
        "device": "phone",
        "region": "north",
        "restarted": False,
        "policy": f"{policy().version}/0",
        "arms": {},
        "items": [[number[liked], "hot", 2, 1.0], [number[old], "newest", 1, 1.0]],
        "modules": None,
        "by_token": False,
    }


def test_a_trial_records_the_chance_that_it_had(site):
    popular = site.stock(20, "old", hours_old=10)
    site.send(*((f"fan{n}", id, "read") for n in range(5) for id in popular))
    site.stock(20, "new")
    site.page("ann")
    [exposure] = logged()
    [chance] = [chance for _, source, _, chance in exposure.items if source == "trial"]
    assert 0 < chance < 1


def test_peeks_and_repeats_are_not_exposures(site):
    site.stock(3)
    site.page("ann", peek=True)
    for _ in range(2):
        site.http.get("/readers/ann/hot", headers={"Idempotency-Key": "one"})
    assert len(logged()) == 1


def test_a_drain_that_dies_after_writing_logs_nothing_twice(site, monkeypatch):
    site.stock(3)
    request_ids = {site.page(reader)["request_id"] for reader in ("ann", "bob", "cat")}
    append = exposures.append
    monkeypatch.setattr(exposures, "append", lambda pages: (append(pages), append(pages)))
    assert sorted(exposure.request_id for exposure in logged()) == sorted(request_ids)
