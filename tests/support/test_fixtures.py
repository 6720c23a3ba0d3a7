"""The fixtures that other tests rely on give real things."""

import asyncio

import psycopg
import pymongo
import pytest
import redis
from django.conf import settings
from django.contrib.auth.models import User
from playwright.sync_api import Browser


@pytest.mark.usefixtures("stores")
def test_the_settings_lead_to_running_stores() -> None:
    with redis.Redis.from_url(settings.REDIS_URL) as client:
        assert client.config_get("appendfsync") == {"appendfsync": "everysec"}
    with pymongo.MongoClient(settings.MONGO_URL) as mongo:
        assert mongo.admin.command("ping")["ok"] == 1


def test_postgres_starts_empty(postgres_url: str) -> None:
    with psycopg.connect(postgres_url) as connection:
        assert connection.execute("SELECT count(*) FROM pg_stat_user_tables").fetchone() == (0,)


@pytest.mark.django_db
def test_a_browser_test_can_use_the_database(browser: Browser) -> None:
    page = browser.new_page()
    page.set_content(f"<h1>{User.objects.create(username='ada')}</h1>")
    assert page.inner_text("h1") == "ada"


@pytest.mark.parametrize("turn", [1, 2])
def test_each_test_finds_the_shared_browser_without_tabs(browser: Browser, turn: int) -> None:
    assert browser.contexts == []
    browser.new_page()


def test_the_browsers_event_loop_is_not_left_running() -> None:
    assert asyncio.run(asyncio.sleep(0, "done")) == "done"
