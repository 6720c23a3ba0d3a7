"""A backup that is taken while all three stores are being written to."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from newsrec.base.errors import UserError
from newsrec.models import ApiKey, AuditEntry
from newsrec.ops.backup import backups
from newsrec.ops.backup.archive import reading
from newsrec.ops.backup.backups import back_up, restore
from newsrec.reports.jobs import ROLLUPS
from newsrec.storage import articles
from tests.ops.backup.contents import rows_in
from tests.support.processes import eventually


@pytest.mark.slow
def test_its_stores_agree_with_each_other(site, tmp_path):
    written, stop = [], threading.Event()

    def write():
        for id in map(str, itertools.count()):
            site.publish(id)
            site.send(*((f"r{id}", id, kind) for kind in ("read", "like")))
            ROLLUPS.run()
            written.append(id)
            if stop.is_set():
                break
        connections.close_all()

    def after_a_write(save):
        def save_later(*arguments):
            count = len(written)
            eventually(lambda: len(written) > count + 1)
            save(*arguments)

        return save_later

    with ThreadPoolExecutor(1) as pool, pytest.MonkeyPatch.context() as patch:
        writing = pool.submit(write)
        for part in backups._PARTS:
            patch.setattr(part, "save", after_a_write(part.save))
        try:
            back_up(tmp_path / "backup")
        finally:
            stop.set()
        writing.result()

    rows = rows_in(tmp_path / "backup")
    numbers = {row["id"]: row["number"] for row in rows["log_article_numbers"]}
    assert {each["_id"]: each["number"] for each in rows["articles"]}.items() < numbers.items()
    assert {event["article"] for event in rows["log_events"]} <= set(numbers.values())
    assert len(rows["log_events"]) % 2 == 0  # no request is there by half
    [mark] = rows["newsrec_rollupmark"]
    summed = [event for event in rows["log_events"] if event["sequence"] <= mark["events"]]
    assert 0 < len(summed) < len(rows["log_events"])
    assert sum(hour["reads"] for hour in rows["newsrec_sitehour"]) == len(summed) / 2


def test_another_sites_mongodb_is_left_alone(site, tmp_path):
    back_up(tmp_path / "backup")
    for made in (ApiKey, AuditEntry):
        made.objects.all().delete()
    articles.collection().insert_one({"_id": "theirs"})
    with (
        pytest.raises(UserError, match="MongoDB already has data"),
        reading(tmp_path / "backup") as archive,
    ):
        restore(archive)
    assert articles.collection().find_one() == {"_id": "theirs"}
