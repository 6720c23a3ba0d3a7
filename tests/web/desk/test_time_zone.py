"""Every time on the desk is in the site's zone, here one that is 12:45 or 13:45 ahead of UTC."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape
from zoneinfo import ZoneInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from newsrec.base.time import as_time
from newsrec.models import AuditEntry, FeedSource
from newsrec.reports import coverage
from tests.web.desk.staff import fields_of, number_of, words_of
from tests.web.desk.test_every_route import ROUTES, things

pytestmark = pytest.mark.slow

ZONE = ZoneInfo("Pacific/Chatham")
# Its minute is one that no hour of a chart, and no schedule, has in either zone.
SOON = datetime.now(UTC).replace(hour=20, minute=7, second=0, microsecond=0) + timedelta(days=3)
LOCAL = f"{SOON.astimezone(ZONE):%H:%M}"


@pytest.fixture
def ada(site, person, settings, configure):
    settings.TIME_ZONE = ZONE.key
    configure(time_zone=ZONE.key)
    return person("ada", "admin", sees_readers=True)


def in_utc(answer):
    """Whatever in a page, its tooltips and its fields is a time in UTC."""
    html = re.sub(r'datetime="[^"]*"', "", unescape(answer.text))
    times = [SOON, *(datetime.now(UTC) - timedelta(minutes=back) for back in range(3))]
    local = {f"{time.astimezone(ZONE):%H:%M}" for time in times}
    clocks = "|".join({f"{time:%H:%M}" for time in times if time.minute % 15} - local)
    return re.findall(rf"\bUTC\b|T\d\d:[\d:.]+(?:Z|\+00:00)|(?<![\d:])(?:{clocks})\b", html)


def test_no_page_has_a_time_in_utc(site, ada, roll_up):
    named = things(site, ada.user)
    site.publish("later", published_at=SOON.isoformat())
    site.http.put("/rules/later", json={"action": "boost", "tags": ["a"], "ends_at": as_time(SOON)})
    variants = [{"name": name, "title": name} for name in "ab"]
    site.http.put("/articles/a001/headlines", json={"variants": variants})
    FeedSource.objects.update(polled_at=datetime.now(UTC), retry_at=SOON, due_at=SOON)
    site.page("reader-ann")
    roll_up()
    paths = {pattern for pattern, (to_get, _) in ROUTES.items() if to_get and "xlsx" not in pattern}
    others = {"article": number_of("later"), "rule": named["rule"] + 1}
    paths = {path.format(**named | each) for path in paths for each in ({}, others)}
    paths |= {f"articles/{number_of('a001')}/headlines/", "reports/?period=today"}
    paths |= {f"newsrec/auditentry/{each.pk}/change/" for each in AuditEntry.objects.all()}
    pages = {path: ada.get(path) for path in paths}
    assert {path: found for path, page in pages.items() if (found := in_utc(page))} == {}
    for path in ("newsrec/auditentry/", "articles/{article}/", "rules/{rule}/edit/"):
        assert LOCAL in pages[path.format(**others)].text, path


def test_nor_has_a_preview_a_conflict_or_an_error(site, ada):
    site.publish("old")
    rows = f"id,title,published_at\nold,Old,{SOON.isoformat()}\nnew,New,{SOON.isoformat()}\n"
    file = SimpleUploadedFile("a.csv", rows.encode())
    preview = ada.post("upload/", **fields_of(ada.get("upload/")) | {"file": file})
    assert words_of(preview).count(LOCAL) == 2

    stale = fields_of(ada.get(path := f"articles/{number_of('old')}/edit/"))
    site.publish("old", title="Changed", expires_at=SOON.isoformat())
    conflict = ada.post(path, **stale | {"title": "Mine"})
    feed = FeedSource.objects.create(url="https://example.com/feed", retry_at=SOON)
    for answer in (preview, conflict, ada.post(f"feeds/{feed.pk}/poll/")):
        assert LOCAL in words_of(answer)
        assert in_utc(answer) == []


def test_a_night_and_a_download_are_dated_by_the_sites_calendar(site, ada):
    night = (datetime.now(ZONE) - timedelta(days=1)).replace(hour=3)  # the day before, in UTC
    coverage.record(as_time(night))
    assert [day for day, _ in ada.get("").context["nights"]] == [night.date()]
    name = ada.get("reports/csv/")["Content-Disposition"]
    assert f"to-{datetime.now(ZONE).date()}.csv" in name
