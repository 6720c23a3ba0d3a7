from zoneinfo import ZoneInfo

import pytest
from django.test import Client

from newsrec.base import clock


@pytest.fixture
def morning(site, inbox, pass_time):
    """Ann, in Tokyo, reads about food and has confirmed. `morning()` runs her next 07:00."""
    # Here, since pytest may read this file before Django is set up.
    from newsrec.articles import publishing
    from newsrec.notifications.highlights import timing
    from newsrec.notifications.jobs import HIGHLIGHTS

    site.profile("ann", timezone="Asia/Tokyo")
    publishing.publish(
        [
            {"id": f"food{n}", "title": f"food{n}", "category": "food"}
            | {"url": f"https://paper.example/{n}"}
            for n in range(8)
        ]
    )
    site.send(("ann", "food0", "read"))
    site.http.put("/readers/ann/highlights", json={"email": "Ann@example.com"}).raise_for_status()
    assert Client().post(inbox.links()[0]).status_code == 200
    inbox.clear()

    def run(late=0):
        now = clock.now()
        pass_time(timing.next_at(7, ZoneInfo("Asia/Tokyo"), now) - now + late)
        return HIGHLIGHTS.run().outcome

    return run
